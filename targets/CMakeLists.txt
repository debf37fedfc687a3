shapefuzz_library(targets FOLDERS gpu opt transforms
                  DEPENDS shapefuzz_core shapefuzz_device shapefuzz_passes)
