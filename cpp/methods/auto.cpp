#include "methods/method.h"

namespace unbraid {

Learn learnFullRank;

Task<Learned> learnAuto(const Problem& problem) { return learnFullRank(problem); }

}  // namespace unbraid
