#include <tercet/detail/engine/drivers/make_stage.hpp>
#include <tercet/detail/engine/gpu/thread_tiles.hpp>
#include <tercet/detail/scalars.hpp>
#include <tercet/detail/schemes/cramer.hpp>

namespace tercet::detail {

template <class Scalar, class Exec>
StagePointer<Scalar> make_pivoted_stage(const Exec& exec, const Batch& batch, Index workspaces) {
  if constexpr (!is_host<Exec>) {
    using Tiles = ThreadTiles<Exec, Scalar>;
    if (Tiles::suits(exec, batch)) return make_stage<Scalar, Cramer, Exec, Tiles>(exec, batch, workspaces);
  }
  return make_stage<Scalar, Cramer>(exec, batch, workspaces);
}

#define TERCET_INSTANTIATE(Exec, Scalar) \
  template decltype(make_pivoted_stage<Scalar, Exec>) make_pivoted_stage<Scalar, Exec>;
TERCET_INSTANTIATE_ALL

}  // namespace tercet::detail
