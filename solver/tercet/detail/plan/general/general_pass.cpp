#include <tercet/detail/engine/cpu/host_thomas.hpp>
#include <tercet/detail/engine/diagnosis.hpp>
#include <tercet/detail/engine/gpu/one_launch.hpp>
#include <tercet/detail/plan/adaptive_pass.hpp>
#include <tercet/detail/plan/general/factored.hpp>
#include <tercet/detail/plan/general/general_pass.hpp>
#include <tercet/detail/plan/general/probe.hpp>
#include <tercet/detail/plan/general/stored_matrix.hpp>
#include <tercet/detail/scalars.hpp>

#include <memory>
#include <optional>

namespace tercet::detail {
namespace {

constexpr const char* update_call = "tercet::Plan::update";

/// Uses the factors of a shared matrix if they are stable. Else each line is tried as a dominant one, and
/// then in extended precision. A CPU begins either attempt with the Thomas algorithm, and gives the rest to a
/// tree.
template <class Exec, class Scalar>
class GeneralPass final : public AdaptivePass<Scalar> {
  using Given = GivenMatrix<PartOf<Scalar>>;

 public:
  GeneralPass(const Exec& exec, const Batch& batch, const Options& options, const Given& matrix,
              AllowedMethods allowed)
      : exec_(exec),
        batch_(batch),
        options_(options),
        allowed_(allowed),
        matrix_(exec, batch, matrix),
        probe_(exec),
        diagnosis_(exec, batch),
        factored_(allowed.factored ? make_shared_factors<Scalar>(exec, batch) : nullptr),
        dominant_(allowed.dominant ? make_dominant_stage<Scalar>(exec, batch) : nullptr),
        pivoted_(allowed.pivoted ? make_pivoted_stage<Scalar>(exec, batch) : nullptr) {
    if constexpr (!is_host<Exec>) is_one_launch_ = OneLaunch<Exec, Scalar>::takes(exec, batch);
    if (is_host<Exec> && suits_thomas(batch)) {
      using Form = cpu::ThomasForm;
      const bool is_periodic = matrix.views.is_periodic;
      if (allowed.dominant) thomas_.emplace(host_for(exec), batch, is_periodic ? Form::periodic : Form::open);
      if (allowed.pivoted && !is_periodic) extended_thomas_.emplace(host_for(exec), batch, Form::extended);
    }
    prepare(matrix);
    // A solve on a GPU cannot wait for a sample. Lines that need pivoting now will most often need it then.
    if (!is_host<Exec> && !is_one_launch_ && allowed.probed_again)
      routes_by_sample_ = probe_.all_need_pivoting(matrix_.current(), batch.lines());
  }

  [[nodiscard]] bool has_room_for(const TridiagonalDescription& description) const override {
    const Given matrix(update_call, description, batch_);
    return fits(matrix, {description, matrix.is_shared, batch_, options_});
  }

  bool update(const TridiagonalDescription& description) override {
    const Given matrix(update_call, description, batch_);
    const AllowedMethods allowed(description, matrix.is_shared, batch_, options_);
    if (!fits(matrix, allowed)) return false;
    allowed_ = allowed;
    matrix_.assign(matrix);
    prepare(matrix);
    return true;
  }

  void queue(const Task<Scalar>& task, const Subdomain& whole) override {
    if (is_factored_) {
      factored_->pass().queue(task, whole);
      return;
    }

    if (allowed_.probed_again && !allowed_.dominant) probe();
    const StageJob<Scalar> first{task, current(), diagnosis_.next()};
    const StageJob<Scalar> second = first.pivoting(allowed_.dominant);
    const auto epilogue = diagnosis_.epilogue(
        first.matrix, allowed_.pivoted, NanFill<Scalar>::template of<Exec>(batch_, task, matrix_.extents()));
    if constexpr (!is_host<Exec>) {
      if (is_one_launch_) {
        OneLaunch<Exec, Scalar>::queue(exec_, batch_, allowed_.dominant ? &first : nullptr,
                                       allowed_.pivoted ? &second : nullptr, epilogue);
        return;
      }
    }
    if (allowed_.dominant) queue_stage(thomas_, *dominant_, sampled(first), whole);
    if (allowed_.pivoted) queue_stage(extended_thomas_, *pivoted_, second, whole);
    diagnosis_.queue(epilogue);
  }

  [[nodiscard]] bool fills_failed_lines() const override {
    return !is_factored_ || factored_->pass().fills_failed_lines();
  }

  void queue_status_flags(StatusFlags* status_flags) const override {
    if (!is_factored_) diagnosis_.tell(status_flags);
  }

  [[nodiscard]] Method method() const override {
    if (is_factored_) return Method::partition;
    const bool pivots = !allowed_.dominant || (allowed_.pivoted && diagnosis_.is_taken(Route::pivoting));
    return pivots ? Method::pivoting : Method::partition;
  }

  [[nodiscard]] std::size_t bytes() const override {
    const auto bytes_in = [](const auto& part) { return part ? part->bytes() : 0; };
    return matrix_.bytes() + diagnosis_.bytes() + bytes_in(factored_) + bytes_in(thomas_) +
           bytes_in(extended_thomas_) + bytes_in(dominant_) + bytes_in(pivoted_);
  }

 private:
  /// `job`, without the lines that a GPU sees to need pivoting.
  [[nodiscard]] StageJob<Scalar> sampled(const StageJob<Scalar>& job) const {
    if (!routes_by_sample_ || !allowed_.probed_again) return job;
    for_each("tercet::probe", exec_, batch_.lines(), 1, RouteBySample<Scalar>{job.matrix, job.verdicts});
    return job.passed();
  }

  /// `stage` solves the lines of `job` that `thomas` leaves.
  void queue_stage(const std::optional<HostThomas<Scalar>>& thomas, PassFor<StageJob<Scalar>>& stage,
                   StageJob<Scalar> job, const Subdomain& whole) const {
    if constexpr (is_host<Exec>) {
      if (job.is_idle()) return;
      if (thomas && thomas->takes(job.matrix)) {
        if (thomas->solve(job.task, {job.matrix, nullptr, is_real_}, job.verdicts.routes)) return;
        job = job.passed();
      }
    }
    stage.queue(job, whole);
  }

  [[nodiscard]] Diagonals<PartOf<Scalar>> current() const {
    Diagonals<PartOf<Scalar>> matrix = matrix_.current();
    matrix.traits = allowed_.traits;
    return matrix;
  }

  [[nodiscard]] bool fits(const Given& matrix, AllowedMethods allowed) const {
    return matrix_.has_room_for(matrix) && (!allowed.factored || factored_) && (!allowed.pivoted || pivoted_);
  }

  void prepare(const Given& matrix) {
    is_real_ = matrix.is_real;
    // The routes of earlier solves are not those of this matrix.
    diagnosis_.next();
    is_factored_ = allowed_.factored && factored_->factor(current());
    if (!is_factored_ && allowed_.probed) probe();
  }

  void probe() { allowed_.dominant = !probe_.all_need_pivoting(matrix_.current(), batch_.lines()); }

  Exec exec_;
  Batch batch_;
  Options options_;
  AllowedMethods allowed_;
  StoredMatrix<Exec, Scalar> matrix_;
  Probe<Exec, Scalar> probe_;
  Diagnosis<Exec, Scalar> diagnosis_;
  std::unique_ptr<SharedFactors<Scalar>> factored_;
  std::optional<HostThomas<Scalar>> thomas_;
  std::optional<HostThomas<Scalar>> extended_thomas_;
  StagePointer<Scalar> dominant_;
  StagePointer<Scalar> pivoted_;
  bool is_real_ = true;
  bool is_factored_ = false;
  bool is_one_launch_ = false;
  bool routes_by_sample_ = false;
};

}  // namespace

template <class Scalar, class Exec>
PassPointer<Scalar> make_general_pass(const Exec& exec, const Batch& batch, const Options& options,
                                      const GivenMatrix<PartOf<Scalar>>& matrix, AllowedMethods allowed) {
  return std::make_unique<GeneralPass<Exec, Scalar>>(exec, batch, options, matrix, allowed);
}

#define TERCET_INSTANTIATE(Exec, Scalar) \
  template decltype(make_general_pass<Scalar, Exec>) make_general_pass<Scalar, Exec>;
TERCET_INSTANTIATE_ALL

}  // namespace tercet::detail
