#include "simulation/responses.h"

#include <cmath>
#include <numbers>

#include "dsp/error.h"
#include "dsp/resample.h"

namespace unbraid {

DirectPaths freeField(const Eigen::MatrixXf& microphones, const Eigen::MatrixXf& sources, double sampleRate) {
  constexpr double kNearest = 0.001;
  DirectPaths paths{{microphones.rows(), sources.rows()}, {microphones.rows(), sources.rows()}};
  for (int m = 0; m < microphones.rows(); ++m) {
    for (int n = 0; n < sources.rows(); ++n) {
      const auto apart = [&](int axis) { return double{microphones(m, axis)} - sources(n, axis); };
      const double distance = std::hypot(apart(0), apart(1), apart(2));
      if (distance < kNearest) {
        throw Refusal("invalid-option", "Source " + toText(n + 1) + " is within a millimetre of microphone " +
                                            toText(m + 1) + ".");
      }
      paths.gains(m, n) = 1 / distance;
      paths.delays(m, n) = distance / kSoundSpeed * sampleRate;
    }
  }
  return paths;
}

Responses responsesOf(const DirectPaths& paths, int tail) {
  constexpr int kLongest = 1 << 20;
  const int microphones = static_cast<int>(paths.gains.rows()),
            sources = static_cast<int>(paths.gains.cols());
  const double earliest = std::min(paths.delays.minCoeff(), 0.0);
  const double latest = std::max<double>(paths.delays.maxCoeff(), tail);
  if (latest - earliest > kLongest) {
    throw Refusal("too-large",
                  "The scene's delays and echoes span more than " + toText(kLongest) + " samples.");
  }
  const int reach = latest == earliest ? 0 : 128;
  const int origin = static_cast<int>(std::ceil(-earliest)) + reach;
  Responses responses{
      {sources * microphones, origin + static_cast<int>(latest) + reach + 1}, microphones, origin};
  for (int n = 0; n < sources; ++n) {
    for (int m = 0; m < microphones; ++m) {
      const double delay = paths.delays(m, n);
      const int whole = static_cast<int>(std::floor(delay));
      for (int t = whole - reach; t <= whole + reach; ++t) {
        responses.taps[n * microphones + m][origin + t] =
            static_cast<float>(paths.gains(m, n) * taperedSinc(t - delay, reach));
      }
    }
  }
  return responses;
}

}  // namespace unbraid
