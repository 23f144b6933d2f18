#include "resolution/panel_sampler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <clprog/sas/error.hpp>
#include <cmath>
#include <map>

#include "tuning.hpp"
#include "limits.hpp"
#include "resolution/panel_choice.hpp"

namespace clprog::sas::detail {
namespace {

constexpr int most_rounds = 24;
constexpr int most_extensions = 4;
constexpr double leaves_per_needed = 64;                   // more than this, and refining is chasing rounding errors
constexpr std::size_t most_values = std::size_t{1} << 28;  // of all the curves of a pass
constexpr std::size_t most_judged = 32;                    // of a cohort's sets, in a round that splits panels anyway

// Sets that are sampled alike.
struct Cohort {
    double end = 0;
    std::size_t size = 0;  // its members are numbered below this
    std::size_t most_leaves = 0;
    std::vector<Interval> panels{};
    std::vector<SasLeaf> leaves{};  // for each panel
    std::size_t first_new = 0;      // the panels from here on are still to be evaluated
    int rounds = 0;
    double origin_blame = Density::infinity;  // of the panel that starts at 0, when it was last split
};

struct Member {
    std::size_t cohort = 0;
    uint number = 0;
    int extension = 0;
};

class PanelSampler final : public Sampler {
public:
    explicit PanelSampler(std::unique_ptr<Rows> rows) : rows_(std::move(rows)) {
        for (std::size_t row = 0; row < rows_->size(); ++row) {
            const Interval support = rows_->support(row);
            range_ = {std::min(range_.low, support.low), std::max(range_.high, support.high)};
            if (support.high > 0) first_width_ = std::min(first_width_, support.high / 8);
            total_support_ += support.length();
        }
        // Points that all lie at one q still need a panel.
        range_.high = std::max({range_.high, 1.001 * range_.low, 1e-12});
    }

    [[nodiscard]] bool suits(const LengthScales& scales) const override { return rows_->suits(scales); }

    [[nodiscard]] Reach reach(const Request& request) const override {
        const Interval range = range_for(request);
        const LengthScales& scales = request.scales;
        const double loud = scales.bounded ? std::min(rows_->quiet_from(scales) / range.high, 1.0) : 1;
        const double density = loud * scales.lasting * static_cast<double>(SAS_BLOCK) / tuning::panel_phase;
        const auto check = [&](double needed, std::size_t limit, std::string_view what) {
            if (needed <= static_cast<double>(limit)) return;
            throw InputError(
                fmt::format("resolution up to q = {:.3g} would need {:.3g} {} for a size of {:.3g} Å, and the limit is "
                            "{}; take fewer "
                            "points or a lower q, or give that size a continuous distribution",
                            range.high, needed, what, scales.lasting, limit));
        };
        check(density * range.length(), limits::resolution_points, "points");
        check(density * std::min(total_support_, range.length() * static_cast<double>(rows_->size())),
              limits::resolution_weights, "weights");
        // A smooth curve takes about ten octaves, of which only the highest costs much.
        const double even = density * range.length() + static_cast<double>(SAS_BLOCK);
        const double points = even + 10.0 * static_cast<double>(SAS_BLOCK);
        return {range.high, 0, points, true, (even * even_share + static_cast<double>(SAS_BLOCK)) / points};
    }

    void begin_pass(std::size_t sets, bool independent) override {
        independent_ = independent;
        cohorts_.clear();
        members_.resize(sets);
        curves_end_ = 0;
        if (matrix_) matrix_->trim();
    }

    void admit(std::span<const uint> sets, std::span<const Request> requests) override {
        if (!matrix_) matrix_.emplace(*rows_);
        // Sets that share a sampling have one key, and its guess takes them all in.
        using Key = std::pair<PanelGuess, int>;
        struct Intake {
            PanelGuess guess;
            std::size_t cohort;
        };
        std::map<Key, Intake> intakes;
        auto found = intakes.end();
        const Request* last = nullptr;
        const auto take_in = [&](const Request& request) {
            const PanelGuess guess = guess_for(request);
            const Key key = independent_ ? Key(guess, 0) : Key({.range = guess.range}, magnitude_of(request));
            found = intakes.try_emplace(key, Intake{guess, cohorts_.size()}).first;
            if (found->second.cohort == cohorts_.size()) cohorts_.push_back({.end = guess.range.high});
            PanelGuess& all = found->second.guess;
            all.scales.include(guess.scales);
            all.quiet_from = std::max(all.quiet_from, guess.quiet_from);
            all.most_per_octave = std::min(all.most_per_octave, guess.most_per_octave);
        };
        for (const uint set : sets) {
            const Request& request = requests[set];
            if (last == nullptr || request != *last) take_in(request);
            last = &request;
            members_[set] = {found->second.cohort, word(cohorts_[found->second.cohort].size++),
                             request.extension.higher};
        }
        for (const auto& [key, intake] : intakes) {
            const PanelGuess& guess = intake.guess;
            Cohort& cohort = cohorts_[intake.cohort];
            add_panels(first_panels(guess), cohort);
            const double needed = guess.scales.extent * guess.range.length() / tuning::panel_phase + 8;
            cohort.most_leaves = static_cast<std::size_t>(
                std::min(leaves_per_needed * needed, 2.0 * limits::resolution_points / static_cast<double>(SAS_BLOCK)));
        }
    }

    std::vector<Round> rounds(std::span<const uint> sets) override {
        std::vector<Round> rounds(1);
        Round& round = rounds[0];
        std::vector<SasLeaf> leaves;
        std::vector<double> points;
        std::vector<std::optional<Assignment>> of_cohort(cohorts_.size());
        round.sets.reserve(sets.size());
        for (const uint set : sets) {
            const Member& member = members_[set];
            const Cohort& cohort = cohorts_[member.cohort];
            if (!of_cohort[member.cohort]) of_cohort[member.cohort] = list_new_panels(cohort, points, leaves);
            Assignment& assignment = round.sets.emplace_back(*of_cohort[member.cohort]);
            assignment.set = set;
            assignment.member = member.number;
            assignment.curve += member.number * assignment.point_count;
        }
        if (!points_ || *points_ != points) points_ = std::make_shared<const std::vector<double>>(std::move(points));
        round.curves_end = curves_end_;
        round.kind = PanelRound{points_, matrix_->weights(), matrix_->row_order(), std::move(leaves)};
        return rounds;
    }

    void review(std::span<const uint> sets, Readings& readings, Review& review) override {
        const auto is_doubted = [&](uint set) { return readings.report(set, SAS_REPORT_DOUBT) != 0; };
        if (!has_tail() && std::ranges::none_of(sets, is_doubted)) return;
        std::map<std::size_t, std::vector<uint>> by_cohort;
        for (const uint set : sets) {
            if (independent_ && is_doubted(set)) set_apart(set);
            by_cohort[members_[set].cohort].push_back(set);
        }
        for (const auto& [cohort, its_sets] : by_cohort) {
            std::vector<uint> doubted;
            std::ranges::copy_if(its_sets, std::back_inserter(doubted), is_doubted);
            if (refine(cohorts_[cohort], doubted, readings, review)) {
                review.again.insert(review.again.end(), its_sets.begin(), its_sets.end());
            } else if (has_tail()) {
                for (const uint set : its_sets) review_tail(set, readings, review);
            }
        }
    }

private:
    [[nodiscard]] bool has_tail() const { return std::isinf(range_.high); }
    [[nodiscard]] std::size_t measured_rows() const { return rows_->size() - (has_tail() ? 1 : 0); }

    [[nodiscard]] Interval range_for(const Request& request) const {
        return {range_.low, rows_->end_for(request).value_or(range_.high)};
    }

    [[nodiscard]] PanelGuess guess_for(const Request& request) const {
        const double affordable = tuning::octave_evaluations / (static_cast<double>(SAS_BLOCK) * request.point_cost);
        const double quiet_from = rows_->quiet_from(request.scales);
        // Rows without end say nothing about how far down to start, so that is left to where they grow quiet.
        return {request.scales, range_for(request), has_tail() ? quiet_from / 1000 : first_width_, quiet_from,
                std::ldexp(1.0, std::ilogb(std::clamp(affordable, 1.0, 1e6)))};
    }

    void add_panels(std::span<const Interval> panels, Cohort& cohort) {
        cohort.first_new = cohort.leaves.size();
        for (const Interval panel : panels) {
            const SasLeaf leaf = matrix_->leaf_for(panel, cohort.end);
            if (leaf.row_count == 0) continue;
            cohort.panels.push_back(panel);
            cohort.leaves.push_back(leaf);
        }
        const std::size_t stride = SAS_BLOCK * (cohort.leaves.size() - cohort.first_new);
        for (std::size_t k = cohort.first_new; k < cohort.leaves.size(); ++k) {
            cohort.leaves[k].values = word(curves_end_ + SAS_BLOCK * (k - cohort.first_new));
            cohort.leaves[k].stride = word(stride);
        }
        curves_end_ += stride * cohort.size;
    }

    // Returns the assignment of the cohort's first member. A pattern is sampled along qx.
    Assignment list_new_panels(const Cohort& cohort, std::vector<double>& points, std::vector<SasLeaf>& leaves) const {
        const SasLeaf& first = cohort.leaves[cohort.first_new];
        const Assignment assignment{
            0, word(points.size()), first.stride, first.values, word(leaves.size()), word(cohort.leaves.size())};
        leaves.insert(leaves.end(), cohort.leaves.begin(), cohort.leaves.end());
        for (int list = 0; list < (rows_->is_pattern() ? 2 : 1); ++list) {
            for (const Interval panel : std::span(cohort.panels).subspan(cohort.first_new)) {
                for (std::size_t node = 0; node < SAS_BLOCK; ++node) points.push_back(Panel(panel).node(node));
            }
        }
        if (rows_->is_pattern()) points.resize(points.size() + first.stride);
        return assignment;
    }

    // Gives a set a cohort of its own, which keeps the values that it has.
    void set_apart(uint set) {
        Member& member = members_[set];
        if (cohorts_[member.cohort].size == 1) return;
        Cohort own = cohorts_[member.cohort];
        own.size = 1;
        for (SasLeaf& leaf : own.leaves) leaf.values += leaf.stride * member.number;
        member = {cohorts_.size(), 0, member.extension};
        cohorts_.push_back(std::move(own));
    }

    PanelErrors errors_of(uint set, const Cohort& cohort, Readings& readings) const {
        std::vector<double> errors;
        errors.reserve(cohort.leaves.size());
        for (const SasLeaf& leaf : cohort.leaves) {
            errors.push_back(readings.panel_error(leaf.values + std::size_t{leaf.stride} * members_[set].number));
        }
        std::vector<double> values = readings.result(set, measured_rows());
        return {*matrix_, cohort.leaves, std::move(errors), values};
    }

    // Splits the panels that the doubted sets need split. If there are none, it warns and returns false.
    bool refine(Cohort& cohort, std::span<const uint> doubted, Readings& readings, Review& review) {
        const bool has_room = cohort.rounds < most_rounds && cohort.leaves.size() < cohort.most_leaves &&
                              curves_end_ < most_values && matrix_->weights()->size() < 2 * limits::resolution_weights;
        std::vector<double> blames(doubted.empty() ? 0 : cohort.leaves.size());
        std::vector<Finding> warnings;
        bool splits = false;
        for (std::size_t k = 0; k < doubted.size() && !(splits && k >= most_judged); ++k) {
            const PanelErrors errors = errors_of(doubted[k], cohort, readings);
            bool diverges = false;
            for (std::size_t leaf = 0; leaf < blames.size(); ++leaf) {
                if (!errors.is_guilty(leaf)) continue;
                const Interval panel = cohort.panels[leaf];
                // An error that splitting left as it was comes from a divergence at q = 0, which no splitting mends.
                diverges = diverges || (panel.low == 0 && errors.blame(leaf) > resolution_promise);
                if (panel.low == 0 && std::abs(errors.blame(leaf) / cohort.origin_blame - 1) < 0.02) continue;
                if (!has_room || panel.length() < 1e-9 * panel.high) continue;
                blames[leaf] = std::max(blames[leaf], errors.blame(leaf));
                splits = true;
            }
            if (!splits && errors.worst() > resolution_promise)
                warnings.push_back({doubted[k], warning(errors, diverges)});
        }
        if (splits) {
            split(blames, cohort);
        } else {
            review.findings.insert(review.findings.end(), warnings.begin(), warnings.end());
        }
        return splits;
    }

    void split(std::span<const double> blames, Cohort& cohort) {
        std::vector<Interval> halves;
        std::size_t kept = 0;
        for (std::size_t leaf = 0; leaf < blames.size(); ++leaf) {
            const auto [low, high] = cohort.panels[leaf];
            if (blames[leaf] == 0) {
                cohort.panels[kept] = cohort.panels[leaf];
                cohort.leaves[kept++] = cohort.leaves[leaf];
            } else if (low == 0) {
                cohort.origin_blame = blames[leaf];
                halves.insert(halves.end(), {{0, high / 4}, {high / 4, high / 2}, {high / 2, high}});
            } else {
                halves.insert(halves.end(), {{low, (low + high) / 2}, {(low + high) / 2, high}});
            }
        }
        cohort.panels.resize(kept);
        cohort.leaves.resize(kept);
        ++cohort.rounds;
        add_panels(halves, cohort);
    }

    [[nodiscard]] std::string warning(const PanelErrors& errors, bool diverges) const {
        const std::string place = rows_->describe(errors.worst_row());
        if (diverges) {
            return fmt::format(
                "the model diverges at q = 0, which the resolution at {} reaches, so the values there mean nothing. "
                "Leave "
                "out the points whose resolution reaches 0 (for a pinhole, q below 2.5 dq), or take a model that "
                "levels off",
                place);
        }
        return fmt::format(
            "the resolution integral may be off by {:.1e} at {}: the model jumps there, or needs double precision",
            errors.worst(), place);
    }

    // The last row is how far the last two octaves depart from the law by which the integral is ended.
    void review_tail(uint set, Readings& readings, Review& review) const {
        std::vector<double> values = readings.result(set, rows_->size());
        double error = 0;
        for (const double value : std::span(values).first(measured_rows())) {
            if (value != 0) error = std::max(error, std::abs(values.back() / value));
        }
        if (error > resolution_target && members_[set].extension < most_extensions) {
            review.further.push_back({{.higher = members_[set].extension + 1},
                                      {set,
                                       "the SESANS integral was ended early, since these particles are too large to "
                                       "follow to a higher q; ask for a list of sizes with NAME_pd_n"}});
        } else if (error > resolution_promise) {
            review.findings.push_back(
                {set,
                 fmt::format("the SESANS integral may be off by {:.1e}: the intensity falls too slowly at high q. Take "
                             "a model that ends in Porod's law",
                             error)});
        }
    }

    std::unique_ptr<Rows> rows_;
    Interval range_{Density::infinity, 0};
    double first_width_ = 1;
    double total_support_ = 0;
    std::optional<PanelMatrix> matrix_;
    Lasting<double> points_;  // of the last round, which the next call is likely to repeat

    bool independent_ = false;
    std::vector<Cohort> cohorts_;
    std::vector<Member> members_;
    std::size_t curves_end_ = 0;
};

}  // namespace

std::unique_ptr<Sampler> panel_sampler(std::unique_ptr<Rows> rows) {
    return std::make_unique<PanelSampler>(std::move(rows));
}

}  // namespace clprog::sas::detail
