#include "schedule/forms.h"

#include "schedule/reductions.h"
#include "schedule/staging.h"
#include "schedule/teams.h"
#include "schedule/tiles.h"

using namespace llvm;

namespace acccluster {
namespace {

// Whether it decides an address or a branch.
bool isSize(const Argument *scalar) {
  SmallPtrSet<const Value *, 16> reached;
  if (scalar->getType()->isIntegerTy())
    followUses(scalar, [&](const Value *value) {
      return reached.insert(value).second && value->getType()->isIntegerTy();
    });
  return any_of(reached, IsaPred<GetElementPtrInst, ICmpInst, SwitchInst>);
}

uint64_t sizesOf(const Kernel &kernel, const Function &iteration) {
  uint64_t sizes = 0;
  for (auto [n, scalar] : enumerate(kernel.scalars))
    if (n < ACC_MAX_SIZES && scalar.parameter && isSize(iteration.getArg(*scalar.parameter)))
      sizes |= uint64_t{1} << n;
  return sizes;
}

acc_tile mostStrips(const StagedLoops &loops, const Variation &variation) {
  acc_tile most{0, 0};
  for (const StagedLoop &loop : loops) {
    int64_t x = count_if(loop.loads, [&](const StagedLoad &staged) {
      return variation.of(staged.load) == ACC_TILE_ALONG_X;
    });
    most = {std::max(most.x, x), std::max(most.y, int64_t(loop.loads.size()) - x)};
  }
  return most;
}

} // namespace

Forms findForms(const Kernel &kernel, Function &iteration) {
  loosenReductions(iteration);
  Team team = makeTeam(kernel, iteration);
  StagedLoops staged = findStagedLoops(kernel, iteration);
  Variation variation(kernel, iteration);
  Lanes lanes(kernel, iteration);
  acc_teams teams = !team.function                        ? ACC_NO_TEAMS
                    : team.isContiguous && staged.empty() ? ACC_TEAMS_BETTER
                                                          : ACC_TEAMS_POSSIBLE;
  // A CPU too does best along the rows, if its driver can vectorise them.
  acc_tile cpuTile = teams == ACC_TEAMS_BETTER && !lanes.hasScalarLoop()
                         ? acc_tile{1, 1}
                         : chooseCpuTile(kernel, iteration, lanes);
  return {&iteration,
          {sizesOf(kernel, iteration), variation.lockstepAxes(),
           chooseGpuTile(kernel, iteration, variation, !staged.empty()), cpuTile,
           mostStrips(staged, variation), teams, lanes.axes(), lanes.cost()},
          staged,
          team};
}

} // namespace acccluster
