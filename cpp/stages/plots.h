// Small tables of what a method learned, for the page to plot.
#pragma once

#include <functional>
#include <span>

#include "dsp/lanes.h"
#include "stages/report.h"

namespace unbraid {

/// The most rows of a scatter plot.
constexpr int kPlotPoints = 1500;

struct Plotted {
  Lane x, y;
  LaneMask source;
};

/// Reports an even sample of the points that have weight; `place` is given the number of a group.
void plotPoints(std::span<const Lane> weights, Report& report, const std::function<Plotted(int)>& place);

/// Reports real gains, each column turned to a positive sum, and as centres their first two channels.
void plotMixing(Eigen::MatrixXf mixing, Report& report);

void plotConvergence(std::span<const float> curve, Report& report);

/// Renumbers the sources in every table; track t is the method's source `order[t]`.
void reorderSources(std::span<const int> order, Report& report);

}  // namespace unbraid
