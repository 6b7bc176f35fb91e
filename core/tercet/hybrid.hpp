#pragma once

#include <tercet/detail/hybrid/hybrid_fold.hpp>
#include <tercet/detail/hybrid/tandem.hpp>
#include <tercet/detail/placement.hpp>
#include <tercet/hybrid_options.hpp>
#include <tercet/reduce.hpp>
#include <tercet/scan.hpp>

#include <memory>
#include <utility>

namespace tercet {

/// A host and a device that share the work on data in host memory. It stands wherever an execution space
/// does.
///
///     const tercet::Hybrid both(Kokkos::DefaultHostExecutionSpace(), Kokkos::DefaultExecutionSpace());
///     tercet::Plan plan(both, A, x);
///     plan.solve(x);
///
/// This pays for large Views in pinned memory. Data that is already on the device should stay there, and be
/// solved with the device's own space: it is some 50 times faster than its link to the host.
///
/// Calls wait until they are done. Copies of a `Hybrid` share the device's instances that it makes, so they
/// and their plans serve one host thread at a time, and must go before Kokkos does.
template <class Host, class Device>
class Hybrid {
  static_assert(Kokkos::is_execution_space<Host>::value && Kokkos::is_execution_space<Device>::value,
                "tercet::Hybrid: expected two Kokkos execution spaces");
  static_assert(detail::is_host<Host>, "tercet::Hybrid: expected an execution space of the host first");

 public:
  /// `device` may be a space of the host too. Throws std::invalid_argument unless the share is from 0 to 1.
  Hybrid(const Host& host, const Device& device, const HybridOptions& options = {})
      : host_(host),
        device_(device),
        tandem_(std::make_shared<Tandem>(detail::queue_of(host), detail::queue_of(device), options)) {}

  [[nodiscard]] const Host& host() const { return host_; }
  [[nodiscard]] const Device& device() const { return device_; }

  /// What each side did in the latest solve, reduction or scan with this or a copy.
  [[nodiscard]] HybridReport report() const { return tandem_->report(); }

 private:
  friend struct detail::Placement<Hybrid>;
  using Tandem = detail::Tandem<detail::QueueOf<Device>>;

  Host host_;
  Device device_;
  std::shared_ptr<Tandem> tandem_;
};

namespace detail {

template <class Host, class Device>
struct Placement<Hybrid<Host, Device>> {
  using Local = Host;
  static constexpr bool has_whole_lines = true;

  static const Host& local(const Hybrid<Host, Device>& both) { return both.host_; }
  static const auto& queue(const Hybrid<Host, Device>& both) { return both.tandem_; }

  template <class Check>
  static void together(const Hybrid<Host, Device>& /*both*/, const char* /*call*/, const Check& check) {
    check();
  }
};

template <class Host, class Device>
struct Folds<Hybrid<Host, Device>> {
  using Both = Hybrid<Host, Device>;
  template <class Monoid, class Source>
  using Fold = HybridFold<QueueOf<Device>, Monoid, Source>;

  template <class Source, class Monoid>
  static TotalOf<Monoid> reduce(const Both& both, const Source& source, const Monoid& monoid) {
    Fold<Monoid, Source> fold(*Placement<Both>::queue(both), monoid, source, 0, {}, false);
    return fold.is_split() ? fold.reduce() : Folds<Host>::reduce(both.host(), source, monoid);
  }

  template <class T, class Source, class Monoid>
  static void reduce_lines(const Both& both, const Source& source, int axis, const Footprint& out,
                           const Monoid& monoid) {
    Fold<Monoid, Source> fold(*Placement<Both>::queue(both), monoid, source, axis, out, false);
    if (fold.is_split()) return fold.template reduce_lines<T>();
    Folds<Host>::template reduce_lines<T>(both.host(), source, axis, out, monoid);
  }

  template <bool Inclusive, class T, class Source, class Monoid>
  static void scan(const char* call, const Both& both, const Source& source, int axis, const Footprint& out,
                   const Monoid& monoid) {
    Fold<Monoid, Source> fold(*Placement<Both>::queue(both), monoid, source, axis, out, true);
    if (fold.is_split()) return fold.template scan<Inclusive, T>();
    Folds<Host>::template scan<Inclusive, T>(call, both.host(), source, axis, out, monoid);
  }
};

}  // namespace detail
}  // namespace tercet
