# The wheel holds what a finished build installs, so nothing is compiled twice.
cmake_minimum_required(VERSION 3.25)
project(shapefuzz_wheel NONE)
install(SCRIPT ${SHAPEFUZZ_BUILD_DIR}/cmake_install.cmake)
