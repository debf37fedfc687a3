#include "device/bindings.h"

#include "llvm/Support/JSON.h"

namespace shapefuzz {

namespace json = llvm::json;

static json::Value toJSON(const BoundRange &range) {
  return json::Object{{"argument", range.argument},
                      {"start", range.start},
                      {"bytes", range.bytes}};
}

static bool fromJSON(const json::Value &value, BoundRange &range,
                     json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("argument", range.argument) &&
         fields.map("start", range.start) && fields.map("bytes", range.bytes);
}

static bool fromJSON(const json::Value &value, KernelBindings &call,
                     json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("kernel", call.kernel) &&
         fields.map("constants", call.constants) &&
         fields.map("ranges", call.ranges);
}

std::string toJson(llvm::ArrayRef<KernelBindings> calls) {
  json::Array all;
  for (const auto &[kernel, constants, ranges] : calls)
    all.push_back(json::Object{
        {"kernel", kernel}, {"constants", constants}, {"ranges", ranges}});
  std::string text;
  llvm::raw_string_ostream(text) << json::Value(std::move(all));
  return text;
}

llvm::Expected<std::vector<KernelBindings>>
parseBindings(llvm::StringRef json) {
  return json::parse<std::vector<KernelBindings>>(json, "bindings");
}

} // namespace shapefuzz
