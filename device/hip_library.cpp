#include "device/hip_library.h"

#include <dlfcn.h>

namespace shapefuzz {

llvm::Expected<HipLibrary> HipLibrary::load(const std::string &path) {
  // llvm::sys::DynamicLibrary loads globally, which would let a real runtime
  // and the emulator bind to each other's functions.
  void *handle = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (!handle)
    return llvm::createStringError(llvm::Twine(dlerror()));

  HipLibrary library;
  const char *missing = nullptr;
  auto bind = [&]<typename Function>(Function *&function, const char *name) {
    function = reinterpret_cast<Function *>(dlsym(handle, name));
    if (!function)
      missing = name;
  };
  // Two steps, since newer HIP headers rename functions with macros.
#define SHAPEFUZZ_QUOTE(name) #name
#define SHAPEFUZZ_BIND(name) bind(library.name, SHAPEFUZZ_QUOTE(name));
  SHAPEFUZZ_HIP_FUNCTIONS(SHAPEFUZZ_BIND)
  SHAPEFUZZ_BIND(hipMalloc)
  if (missing)
    return llvm::createStringError(path + " has no " + missing);
  return library;
}

} // namespace shapefuzz
