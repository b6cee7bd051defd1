#pragma once

#include <string>

#include "evaluation/bss_eval.h"

namespace unbraid {

/// A sentence for each reference that has a poor SDR, though an estimate would match it if shifted in time.
std::vector<std::string> misalignmentWarnings(const Comparison& tracks, const std::vector<float>& sdrs,
                                              Variant variant, double sampleRate);

}  // namespace unbraid
