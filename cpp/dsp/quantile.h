#pragma once

#include <span>
#include <vector>

#include "dsp/lanes.h"

namespace unbraid {

/// The value that this share of `values` lies below.
float quantile(std::vector<float> values, float share);

/// A value at or under which lies the `share` of the weight; within a millionth of the weighted values'
/// range.
float quantile(std::span<const Lane> values, std::span<const Lane> weights, float share);

}  // namespace unbraid
