#include "core/time_sheet.h"

#include "llvm/ADT/STLForwardCompat.h"
#include "llvm/Support/ErrorHandling.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <utility>

namespace shapefuzz {

double processorSeconds() {
  // The clock of the whole process advances by ticks while a timer watches it.
  timespec own;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &own);
  rusage children;
  getrusage(RUSAGE_CHILDREN, &children);
  return own.tv_sec + children.ru_utime.tv_sec + children.ru_stime.tv_sec +
         1e-9 * own.tv_nsec +
         1e-6 * (children.ru_utime.tv_usec + children.ru_stime.tv_usec);
}

TimeSheet::TimeSheet() {
  void *memory = mmap(nullptr, sizeof(Totals), PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED)
    llvm::report_bad_alloc_error("no shared memory for a time sheet");
  totals = new (memory) Totals;
}

TimeSheet::~TimeSheet() {
  munmap(std::exchange(totals, nullptr), sizeof(Totals));
}

double TimeSheet::seconds(Work work) const {
  return (*totals)[llvm::to_underlying(work)];
}

Timed::Timed(Work work) : work(work) {
  if (TimeSheet::totals && !std::exchange(isOpen, true))
    start = processorSeconds();
}

Timed::~Timed() {
  if (!start)
    return;
  (*TimeSheet::totals)[llvm::to_underlying(work)] +=
      processorSeconds() - *start;
  isOpen = false;
}

} // namespace shapefuzz
