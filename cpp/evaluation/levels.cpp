#include "evaluation/levels.h"

#include <cmath>
#include <numeric>

#include "dsp/error.h"
#include "evaluation/frame_powers.h"

namespace unbraid {

Task<Array2<float>> levels(std::span<const float> signal, int window, int columns,
                           std::span<const float> edges, Team& team) {
  constexpr float kFloor = 1e-16F, kDecibelsPerNeper = 4.3429448F;
  const int length = static_cast<int>(signal.size()), rows = static_cast<int>(edges.size()) - 1;
  const Framing framing{window, std::clamp(length / columns, std::max(window / 64, 1), window / 2)};
  const auto frameAt = [&](int column) {
    return static_cast<int>(std::lround(static_cast<double>(column) * length / columns / framing.hop));
  };
  const auto framesIn = [&](Range some) {
    const int first = std::min(frameAt(some.first), framing.frames(length) - 1);
    return Range{first, std::clamp(frameAt(some.last), first + 1, framing.frames(length))};
  };
  const auto binAt = [&](int row) { return static_cast<int>(std::lround(edges[row] * window)); };

  const Pieces frames = framePieces(length, framing);
  Array2<float> picture(rows, columns);
  team.expect(1);
  co_await team.forEach({columns, std::max(1, columns / frames.pieces())}, [&](Range some) {
    const Range all{framesIn(some).first, framesIn({some.last - 1, some.last}).last};
    const Array2<float> powers = framePowers(signal, framing, all);
    std::vector<float> means(powers.rows());
    for (int column = some.first; column < some.last; ++column) {
      const Range own = framesIn({column, column + 1});
      const float scale = 6.F / static_cast<float>(window) / static_cast<float>(own.size());
      for (int f = 0; f < powers.rows(); ++f) {
        const float* first = &powers[f][own.first - all.first];
        means[f] = scale * std::reduce(first, first + own.size());
      }
      if (!std::isfinite(means[0]))
        throw Refusal("invalid-audio", "The audio holds samples that are not finite.");
      for (int row = 0; row < rows; ++row) {
        const int low = binAt(row), high = std::max(binAt(row + 1), low + 1);
        const float power = *std::max_element(means.begin() + low, means.begin() + high);
        picture[row][column] = kDecibelsPerNeper * log(splat(std::max(power, kFloor)))[0];
      }
    }
  });
  co_return picture;
}

}  // namespace unbraid
