# Finds LLVM, MLIR and LLD, compiles the project as they were compiled, and
# makes the targets shapefuzz_llvm and shapefuzz_mlir to link them.

set(SHAPEFUZZ_SANITIZERS "" CACHE STRING
    "The -fsanitize= list that MLIR was built with, such as address,fuzzer-no-link")

if(NOT ",${SHAPEFUZZ_SANITIZERS}" MATCHES "^,$|^(,(address|fuzzer-no-link|undefined))+$")
  message(FATAL_ERROR "SHAPEFUZZ_SANITIZERS: '${SHAPEFUZZ_SANITIZERS}' is not a list of "
                      "address, fuzzer-no-link and undefined, with commas between them.")
endif()

# find_package would pass over a wrong MLIR_DIR, and take the system's MLIR.
if(MLIR_DIR)
  get_filename_component(MLIR_DIR "${MLIR_DIR}" ABSOLUTE)
  if(NOT EXISTS "${MLIR_DIR}/MLIRConfig.cmake")
    message(FATAL_ERROR "MLIR_DIR: there is no MLIRConfig.cmake in '${MLIR_DIR}'. "
                        "It is in lib/cmake/mlir of LLVM's build or install folder.")
  endif()
endif()
# It would also keep the LLVM of the MLIR that this build folder had before.
if(SHAPEFUZZ_LAST_MLIR_DIR AND NOT SHAPEFUZZ_LAST_MLIR_DIR STREQUAL MLIR_DIR)
  unset(LLVM_DIR CACHE)
  unset(LLD_DIR CACHE)
endif()
find_package(MLIR REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/mlir)
set(SHAPEFUZZ_LAST_MLIR_DIR "${MLIR_DIR}" CACHE INTERNAL "")

if(NOT LLVM_VERSION_MAJOR EQUAL 22)
  message(FATAL_ERROR "shapefuzz needs MLIR 22, not ${LLVM_PACKAGE_VERSION}")
endif()
if(NOT AMDGPU IN_LIST LLVM_TARGETS_TO_BUILD)
  message(FATAL_ERROR "This LLVM has no AMDGPU target: add it to LLVM_TARGETS_TO_BUILD.")
endif()
if(NOT LLVM_ENABLE_PIC)
  message(FATAL_ERROR "The emulator is a shared library: build LLVM with LLVM_ENABLE_PIC.")
endif()
# The system's LLD would bring the system's LLVM along.
find_package(LLD QUIET CONFIG PATHS ${LLVM_LIBRARY_DIR}/cmake/lld NO_DEFAULT_PATH)
if(NOT LLD_FOUND)
  message(FATAL_ERROR "There is no LLD in ${LLVM_LIBRARY_DIR}/cmake/lld: add lld to "
                      "LLVM_ENABLE_PROJECTS, or set LLD_DIR to one built with this LLVM.")
endif()
include_directories(SYSTEM ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS} ${LLD_INCLUDE_DIRS})
list(APPEND CMAKE_INSTALL_RPATH ${LLVM_LIBRARY_DIR})

# The layout of some of MLIR's classes depends on NDEBUG.
if(LLVM_ENABLE_ASSERTIONS)
  separate_arguments(definitions NATIVE_COMMAND "${LLVM_DEFINITIONS}")
  add_compile_options(-UNDEBUG ${definitions})
else()
  add_compile_definitions($<$<NOT:$<CONFIG:Release,RelWithDebInfo,MinSizeRel>>:NDEBUG>)
endif()
if(NOT LLVM_ENABLE_RTTI)
  add_compile_options(-fno-rtti)
endif()
if(SHAPEFUZZ_SANITIZERS)
  add_link_options(-fsanitize=${SHAPEFUZZ_SANITIZERS})
endif()
# MLIR's inline allocators change under AddressSanitizer, so our copies need it
# too. It must leave our frames alone: it cannot follow the interpreter's fibers.
if(SHAPEFUZZ_SANITIZERS MATCHES "(^|,)address(,|$)")
  add_compile_options(-fsanitize=address "SHELL:-mllvm -asan-stack=0")
endif()

if(LLVM_LINK_LLVM_DYLIB)
  set(llvm_libraries LLVM)
else()
  llvm_map_components_to_libnames(llvm_libraries AMDGPU native AsmParser Object OrcJIT Passes)
endif()
add_library(shapefuzz_llvm INTERFACE)
target_link_libraries(shapefuzz_llvm INTERFACE ${llvm_libraries})

add_library(shapefuzz_mlir INTERFACE)
if(LLVM_LINK_LLVM_DYLIB AND TARGET MLIR)
  target_link_libraries(shapefuzz_mlir INTERFACE MLIR shapefuzz_llvm)
else()
  target_link_libraries(shapefuzz_mlir INTERFACE
    MLIRRegisterAllDialects MLIRRegisterAllExtensions MLIRRegisterAllPasses
    MLIRToLLVMIRTranslationRegistration MLIROptLib shapefuzz_llvm)
  # A crash's frames are named from the dynamic symbols. LLVM's stay hidden, or
  # the LLVM inside a real HIP runtime would bind to them.
  target_link_options(shapefuzz_mlir INTERFACE
    LINKER:--export-dynamic-symbol=_ZN4mlir*,--export-dynamic-symbol=_ZNK4mlir*)
  set(SHAPEFUZZ_STATIC_MLIR ON)
endif()

# LLVM does not record its sanitizers, and this fails sooner than the first link.
get_directory_property(link_options LINK_OPTIONS)
try_compile(llvm_links SOURCE_FROM_CONTENT links.cpp [[
  extern "C" void LLVMInitializeAMDGPUTargetInfo();
  int main() { LLVMInitializeAMDGPUTargetInfo(); }]]
  LINK_OPTIONS ${link_options} LINK_LIBRARIES ${llvm_libraries}
  OUTPUT_VARIABLE linker_output NO_CACHE)
if(NOT llvm_links)
  string(REGEX MATCH "[^\n]*error[^\n]*" cause "${linker_output}")
  message(FATAL_ERROR "A program does not link with this LLVM. If it is instrumented, set "
                      "SHAPEFUZZ_SANITIZERS to its -fsanitize= list.\n  ${cause}")
endif()
