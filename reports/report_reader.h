#pragma once

#include "reports/report.h"

#include <filesystem>

namespace shapefuzz {

/// The reverse of toStoredJson and filesOf, for this release and earlier ones.
llvm::Expected<Report> readReport(const nlohmann::ordered_json &json,
                                  const std::filesystem::path &folder,
                                  CaseVersion version);

} // namespace shapefuzz
