#include "check/run_limit.h"

#include <gtest/gtest.h>

namespace shapefuzz {
namespace {

TEST(RunLimit, FewSnapshotsThatAreTooLongAreTried) {
  constexpr size_t kFirst = 3;
  constexpr size_t kLast = 80;
  for (size_t lastRunnable = kFirst; lastRunnable < kLast; ++lastRunnable) {
    unsigned wasted = 0;
    auto isTooLong = [&](size_t index) {
      wasted += index > lastRunnable;
      return index > lastRunnable;
    };
    size_t found =
        findRunnableBefore(kFirst, kLast, /*isExact=*/false, isTooLong);
    EXPECT_GE(found, kFirst);
    EXPECT_LE(found, lastRunnable);
    EXPECT_LE(wasted, 2U);

    wasted = 0;
    EXPECT_EQ(findRunnableBefore(kFirst, kLast, /*isExact=*/true, isTooLong),
              lastRunnable);
    EXPECT_LE(wasted, 8U);
  }
}

} // namespace
} // namespace shapefuzz
