#include "fuzz/campaign/disk_reserve.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

#include <fcntl.h>
#include <random>

namespace shapefuzz {

namespace fs = llvm::sys::fs;

/// Some fifty findings of the usual size.
constexpr uint64_t kReserveBytes = 8 << 20;

DiskReserve::DiskReserve(const std::filesystem::path &folder) {
  std::string path =
      folder / (".reserve-" + llvm::utohexstr(std::random_device()()));
  llvm::ErrorOr<fs::space_info> space = fs::disk_space(folder.native());
  if (!space || fs::openFileForWrite(path, descriptor, fs::CD_CreateNew))
    return;
  file =
      std::make_unique<llvm::raw_fd_ostream>(descriptor, /*shouldClose=*/true);
  std::ignore = fs::remove(path);
  // Where this fails, the first write says what is wrong.
  posix_fallocate(descriptor, 0, std::min(kReserveBytes, space->available / 2));
}

llvm::Error DiskReserve::write(llvm::function_ref<llvm::Error()> attempt) {
  bool mayRetry = file && !exhaustion;
  llvm::Error other = llvm::handleErrors(
      attempt(),
      [&](std::unique_ptr<llvm::ErrorInfoBase> error) -> llvm::Error {
        std::error_code code = error->convertToErrorCode();
        if (!mayRetry ||
            (code != std::errc::no_space_on_device &&
             code != std::error_condition(EDQUOT, std::generic_category())))
          return llvm::Error(std::move(error));
        exhaustion = error->message();
        return llvm::Error::success();
      });
  if (other || !mayRetry || !exhaustion)
    return other;
  // Workers have inherited the descriptor, so closing it would free nothing.
  std::ignore = fs::resize_file(descriptor, 0);
  return attempt();
}

} // namespace shapefuzz
