// Sabine's and Eyring's formulas take the sound for diffuse. Between mirror walls it is not: what travels
// along the room meets fewer walls and lingers. So the decay is averaged over directions instead, as in
// E. A. Lehmann and A. M. Johansson, "Prediction of energy decay in room impulse responses simulated with an
// image-source model", 2008.
#include "simulation/decay.h"

#include <cmath>
#include <numbers>

#include "dsp/energy.h"

namespace unbraid {
namespace {

/// Walls met per metre, for directions spread evenly over an octant.
std::vector<double> wallRates(const Eigen::Vector3f& size) {
  constexpr int kSteps = 16;
  std::vector<double> rates;
  for (int i = 0; i < kSteps; ++i) {
    const double up = (i + 0.5) / kSteps, level = std::sqrt(1 - up * up);
    for (int j = 0; j < kSteps; ++j) {
      const double azimuth = std::numbers::pi / 2 * (j + 0.5) / kSteps;
      rates.push_back(level * (std::cos(azimuth) / size[0] + std::sin(azimuth) / size[1]) + up / size[2]);
    }
  }
  return rates;
}

/// The path after which the energy still to come is down by `decibels`, if each wall leaves 1/e of it.
double pathToLose(double decibels, const std::vector<double>& rates) {
  double path = 0, whole = 0;
  for (int step = 0; step < 8; ++step) {  // Newton's, on a convex curve
    double left = 0, slope = 0;
    for (const double rate : rates) {
      const double energy = std::exp(-rate * path);
      left += energy / rate, slope += energy;
    }
    if (step == 0) whole = left;
    path += (std::log(left / whole) + decibels / 10 * std::numbers::ln10) * left / slope;
  }
  return path;
}

}  // namespace

double reflectionFor(const Room& room) {
  const std::vector<double> rates = wallRates(room.size);
  const double pathOf60 = 2 * (pathToLose(35, rates) - pathToLose(5, rates));
  return std::exp(-pathOf60 / (kSoundSpeed * room.rt60) / 2);
}

double reverberationTime(std::span<const float> response) {
  const double whole = energyOf(response);
  double left = whole, count = 0, sum = 0, moment = 0;
  for (const float sample : response) {
    if (!(left > whole * 0.00031623)) break;
    if (left < whole * 0.31623) {
      const double level = 10 * std::log10(left / whole);
      sum += level, moment += count * level, count += 1;
    }
    left -= double{sample} * sample;
  }
  const double slope = 12 * (moment - sum * (count - 1) / 2) / (count * (count * count - 1));
  return count > 1 && slope < 0 ? -60 / slope : 0;
}

}  // namespace unbraid
