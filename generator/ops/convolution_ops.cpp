#include "generator/ops/contraction_draft.h"
#include "generator/ops/ops.h"

namespace shapefuzz {

using namespace mlir;

constexpr Layout kConvolutions[] = {
    {"conv_1d", {"W", "W", "W"}},
    {"conv_2d", {"HW", "HW", "HW"}},
    {"conv_3d", {"DHW", "DHW", "DHW"}},
    {"conv_1d_nwc_wcf", {"nWc", "Wcf", "nWf"}, 3},
    {"conv_1d_ncw_fcw", {"ncW", "fcW", "nfW"}, 2},
    {"conv_2d_nhwc_hwcf", {"nHWc", "HWcf", "nHWf"}, 4},
    {"conv_2d_nhwc_fhwc", {"nHWc", "fHWc", "nHWf"}, 2},
    {"conv_2d_nchw_fchw", {"ncHW", "fcHW", "nfHW"}, 3},
    {"conv_2d_ngchw_fgchw", {"ngcHW", "fgcHW", "ngfHW"}},
    {"conv_2d_ngchw_gfchw", {"ngcHW", "gfcHW", "ngfHW"}},
    {"conv_2d_nhwgc_gfhwc", {"nHWgc", "gfHWc", "nHWgf"}},
    {"conv_3d_ndhwc_dhwcf", {"nDHWc", "DHWcf", "nDHWf"}},
    {"conv_3d_ncdhw_fcdhw", {"ncDHW", "fcDHW", "nfDHW"}},
    {"depthwise_conv_1d_nwc_wc", {"nWc", "Wc", "nWc"}, 2},
    {"depthwise_conv_1d_ncw_cw", {"ncW", "cW", "ncW"}},
    {"depthwise_conv_1d_nwc_wcm", {"nWc", "Wcm", "nWcm"}},
    {"depthwise_conv_2d_nhwc_hwc", {"nHWc", "HWc", "nHWc"}, 2},
    {"depthwise_conv_2d_nchw_chw", {"ncHW", "cHW", "ncHW"}},
    {"depthwise_conv_2d_nhwc_hwcm", {"nHWc", "HWcm", "nHWcm"}},
    {"depthwise_conv_3d_ndhwc_dhwc", {"nDHWc", "DHWc", "nDHWc"}},
    // Weight gradients: the batch is reduced, and the result is the filter.
    {"", {"nWc", "nWf", "Wcf"}},
    {"", {"nHWc", "nHWf", "fHWc"}, 2},
    {"", {"nHWgc", "nHWgf", "gfHWc"}}};

constexpr Layout kPoolings[] = {
    {"pooling_nwc_sum", {"nWc", "W", "nWc"}},
    {"pooling_nwc_max", {"nWc", "W", "nWc"}},
    {"pooling_nwc_min", {"nWc", "W", "nWc"}},
    {"pooling_ncw_sum", {"ncW", "W", "ncW"}},
    {"pooling_ncw_max", {"ncW", "W", "ncW"}},
    {"pooling_nhwc_sum", {"nHWc", "HW", "nHWc"}},
    {"pooling_nhwc_max", {"nHWc", "HW", "nHWc"}},
    {"pooling_nhwc_min", {"nHWc", "HW", "nHWc"}},
    {"pooling_nchw_sum", {"ncHW", "HW", "ncHW"}},
    {"pooling_nchw_max", {"ncHW", "HW", "ncHW"}},
    {"pooling_ndhwc_max", {"nDHWc", "DHW", "nDHWc"}}};

void addConvolution(ProgramBuilder &b) {
  ContractionDraft(b, b.choose.pickWeighted(kConvolutions)).buildOnPool();
}

static ContractionDraft drawPooling(ProgramBuilder &b) {
  ContractionDraft draft(b, b.choose.pickWeighted(kPoolings));
  draft.pools = true;
  return draft;
}

void addPooling(ProgramBuilder &b) { drawPooling(b).buildOnPool(); }

/// A convolution or its weight gradient, with or without each of a batch,
/// groups, input channels and output channels.
static ContractionDraft drawUnnamedConvolution(ProgramBuilder &b) {
  auto unless = [&](unsigned percent, const char *letter) {
    return std::string(b.choose.chance(percent) ? "" : letter);
  };
  std::string space = b.choose.pick({"HW", "HW", "HW", "W", "W", "DHW"});
  bool isGradient = b.choose.chance(30);
  std::string n = unless(isGradient ? 0 : 20, "n");
  std::string g = b.choose.chance(25) ? "g" : "";
  std::string c = unless(10, "c");
  std::string f = unless(10, "f");
  std::string image = n + space + g + c;
  std::string filter = g + f + space + c;
  std::string output = n + space + g + f;
  if (isGradient)
    std::swap(filter, output);
  return ContractionDraft(b, {"", {image, filter, output}});
}

void addConvolutionLayer(ProgramBuilder &b) {
  // A weight gradient of that size sums over whole images.
  if (b.style.isProduction)
    ContractionDraft(b,
                     b.choose.pickWeighted(ArrayRef(kConvolutions).slice(3, 5)))
        .buildLayer(Scale::Production);
  else if (!b.choose.chance(40))
    drawUnnamedConvolution(b).buildLayer();
  else if (!b.choose.chance(15))
    ContractionDraft(b, b.choose.pickWeighted(kConvolutions)).buildLayer();
  else
    drawPooling(b).buildLayer();
}

} // namespace shapefuzz
