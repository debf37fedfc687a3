shapefuzz_library(targets FOLDERS gpu iree iree/syntax opt transforms
                  DEPENDS shapefuzz_core shapefuzz_device shapefuzz_interpreter shapefuzz_passes)
