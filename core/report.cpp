#include "core/report.h"

const char *const shapefuzz::kShapefuzzVersion = SHAPEFUZZ_VERSION;
