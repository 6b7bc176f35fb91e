#pragma once

#include <tercet/detail/hybrid/conveyor.hpp>
#include <tercet/detail/piece_fold.hpp>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <vector>

namespace tercet::detail {

/// One reduction or scan on both sides of a `Tandem`. Its items are `T`s.
template <class Device, class Monoid, class T>
class HybridFold {
  using Value = typename Monoid::value_type;
  using OnHost = PieceFold<HostQueue, Monoid>;
  using OnDevice = PieceFold<Device, Monoid>;
  static constexpr const char* label = "tercet::hybrid";
  /// Below this, allocating the buffers takes longer than the device saves.
  static constexpr Index promising_bytes = Index{1} << 30;

 public:
  /// `out` is left empty for a reduction.
  HybridFold(Tandem<Device>& tandem, const Monoid& monoid, const Footprint& in, const Footprint& out = {})
      : tandem_(tandem), monoid_(monoid), in_(in), out_(out) {
    if (!tandem.may_split(in)) return;
    const bool are_pinned = tandem.is_pinned(in) && (out.start == nullptr || tandem.is_pinned(out));
    if (tandem.delay_before_split(are_pinned, in.bytes() >= promising_bytes) > 0) return;
    const std::size_t budget = tandem.budget();
    const Index lanes = Tandem<Device>::most_lanes;
    // Half of the budget is left for the workspace and for rounding up.
    const auto affordable = static_cast<Index>(budget / (2 * lanes * (in.element + out.element)));
    const Index most = std::min(tandem.chunk_values(in), affordable);
    if (most <= in.shape.size() / Tandem<Device>::most_chunks) return;
    conveyor_ = std::make_unique<Conveyor<Device>>(
        tandem, Cover::across(in, 0, most, tandem.options().device_share), operands(true), lanes);
    device_work_size_ = OnDevice::workspace(std::min(most, in.shape.size()));
    host_work_size_ = OnHost::workspace(std::min(most, in.shape.size()));
    const std::size_t needed =
        conveyor_->lanes() * (conveyor_->chunk_bytes() + (device_work_size_ * sizeof(Value)));
    if (needed > budget) {
      conveyor_.reset();
      return;
    }
    conveyor_->allocate_lanes();
    if (out.start != nullptr) conveyor_->keep_chunks(budget - needed);
    device_work_ = allocate<Value>(label, tandem.lane(0), conveyor_->lanes() * device_work_size_);
    fence(tandem.lane(0), label);
    host_work_ =
        allocate<Value>(label, tandem.host(), (out.start != nullptr ? count() : 1) * host_work_size_);
    totals_ = allocate_shared<Value, Device>(label, count());
  }

  /// If not, the caller does it all on the host, and then calls `report`.
  [[nodiscard]] bool is_split() const { return conveyor_ != nullptr; }

  Value reduce() {
    run({operands(false),
         [&](const Chunk& chunk) {
           OnHost::template reduce<T>(tandem_.host(), monoid_, chunk.views[0].from, host_work_.data(),
                                      total(chunk));
         },
         [&](const Device& lane, const Chunk& chunk) {
           OnDevice::template reduce<T>(lane, monoid_, chunk.views[0].from, device_work(chunk), total(chunk));
           return true;
         },
         {}});
    accumulate();
    return totals_.data()[count() - 1];
  }

  template <bool Inclusive, class Result>
  void scan() {
    std::vector<bool> is_on_host(count());
    const auto summarise_on_host = [&](const Chunk& chunk, Value* result) {
      OnHost::template summarise<T>(tandem_.host(), monoid_, chunk.views[0].from, host_work(chunk), result);
      is_on_host[chunk.number] = true;
    };
    run({operands(false),
         [&](const Chunk& chunk) { summarise_on_host(chunk, total(chunk)); },
         [&](const Device& lane, const Chunk& chunk) {
           OnDevice::template reduce<T>(lane, monoid_, chunk.views[0].from, device_work(chunk), total(chunk));
           return true;
         },
         {}});
    accumulate();

    const auto before = [&](const Chunk& chunk) { return chunk.number == 0 ? nullptr : total(chunk) - 1; };
    run({operands(true),
         [&](const Chunk& chunk) {
           Value unused{};
           if (!is_on_host[chunk.number]) summarise_on_host(chunk, &unused);
           OnHost::template finish<Inclusive, T, Result>(tandem_.host(), monoid_, chunk.views[0].from,
                                                         chunk.views[1].to, host_work(chunk), before(chunk));
         },
         [&](const Device& lane, const Chunk& chunk) {
           Value* work = device_work(chunk);
           OnDevice::template summarise<T>(lane, monoid_, chunk.views[0].from, work,
                                           work + device_work_size_ - 1);
           OnDevice::template finish<Inclusive, T, Result>(lane, monoid_, chunk.views[0].from,
                                                           chunk.views[1].to, work, before(chunk));
           return true;
         },
         {},
         true});
  }

  void report() {
    if (conveyor_) report_.device_bytes = conveyor_->held_bytes() + bytes_of(device_work_);
    tandem_.report() = conveyor_ ? report_ : host_alone(in_.shape.size());
  }

 private:
  [[nodiscard]] Operands operands(bool writes) const {
    return {Operand{in_, {}}, Operand{{}, writes ? out_ : Footprint{}}};
  }

  [[nodiscard]] Index count() const { return conveyor_->chunks().count(); }
  Value* total(const Chunk& chunk) const { return totals_.data() + chunk.number; }
  Value* host_work(const Chunk& chunk) const { return host_work_.data() + (chunk.number * host_work_size_); }
  Value* device_work(const Chunk& chunk) const {
    return device_work_.data() + (chunk.lane * device_work_size_);
  }

  void run(const Trip<Device>& trip) {
    Pace pace;
    conveyor_->run(trip, pace, report_);
  }

  /// Turns the totals of the chunks into their inclusive scan.
  void accumulate() const {
    Value* totals = totals_.data();
    for (Index chunk = 1; chunk < count(); ++chunk) totals[chunk] = monoid_(totals[chunk - 1], totals[chunk]);
  }

  Tandem<Device>& tandem_;
  Monoid monoid_;
  Footprint in_;
  Footprint out_;
  HybridReport report_;
  std::unique_ptr<Conveyor<Device>> conveyor_;
  Index host_work_size_ = 0;
  Index device_work_size_ = 0;
  Buffer<Value, HostQueue> host_work_;
  Buffer<Value, Device> device_work_;
  SharedBuffer<Value, Device> totals_;
};

}  // namespace tercet::detail
