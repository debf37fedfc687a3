find_package(Boost REQUIRED COMPONENTS context)

shapefuzz_library(interpreter DEPENDS shapefuzz_oracle Boost::context)
