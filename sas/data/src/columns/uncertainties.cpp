#include "columns/uncertainties.hpp"

#include "columns/plausibility.hpp"
#include "text/fields.hpp"
#include "text/units.hpp"

#include <utility>

namespace clprog::sas::data {
namespace {

using enum Quantity;

/// The first of the labels of this quantity that have the highest priority.
std::size_t best_index_of(const Labels& labels, Quantity quantity) {
    std::size_t best = index_of(labels, quantity);
    for (std::size_t index = best; index < labels.size(); ++index) {
        if (labels[index].quantity == quantity && labels[index].priority > labels[best].priority) best = index;
    }
    return best;
}

void rule_out(Label& label) { label = {.text = label.text, .is_ruled_out = true}; }

class Settler {
public:
    Settler(const Table& table, const Line& names, Labels& labels) : table_(table), names_(names), labels_(labels) {}

    void settle() {
        if (has(labels_, Q) && has(labels_, Intensity) && !is_pattern(labels_)) {
            for (std::size_t index = 0; index < labels_.size(); ++index) {
                if (labels_[index].is_generic) settle_generic(index);
            }
            check_rival_widths();
            keep_best();
            if (!has(labels_, Error)) settle_unknown(index_of(labels_, Intensity) + 1, Error);
            if (has(labels_, Error) && !has_resolution()) settle_unknown(index_of(labels_, Error) + 1, Dq);
            check_trailing_twos();
        } else {
            keep_best();
        }
        for (std::size_t index = 0; index < labels_.size(); ++index) {
            const Quantity obscured = labels_[index].obscured;
            if (obscured == Unknown || has(labels_, obscured)) continue;
            refuse(index, fmt::format("holds the {} in a form that is not understood",
                                      obscured == Dq ? "resolution" : "error"));
        }
    }

private:
    [[noreturn]] void refuse(std::size_t index, std::string_view doubt) const {
        fail_at(names_, "column {} {} {}; {}", index + 1, quote(labels_[index].text), doubt, columns_advice);
    }

    [[noreturn]] void refuse_as_either(std::size_t index) const {
        refuse(index, "could be the error of I or the resolution of q");
    }

    [[nodiscard]] bool has_resolution() const { return has(labels_, Dq) || has(labels_, SlitLength); }

    [[nodiscard]] Resemblance resemblance_of(std::size_t index) const {
        const auto fields = split_fields(table_.rows[0].text, table_.separator);
        if (index >= fields.size() || !parse_number(fields[index])) return {};
        const std::size_t q = best_index_of(labels_, Q);
        const std::size_t intensity = best_index_of(labels_, Intensity);
        const auto values = read_values(table_, {q, intensity, index});
        return resemblance(values.at(q), values.at(intensity), values.at(index));
    }

    /// Whether the column has the unit of this quantity's column, and not that of the other's.
    [[nodiscard]] bool shares_unit(const Label& label, Quantity with, Quantity other) const {
        const auto factor_of = [&](Quantity quantity) {
            return conversion(labels_[best_index_of(labels_, quantity)].unit, per_angstrom);
        };
        const auto own = conversion(label.unit, per_angstrom);
        return own && own == factor_of(with) && own != factor_of(other);
    }

    /// A column such as "sigma" is the error of the intensity that it follows. Elsewhere it may be the resolution.
    void settle_generic(std::size_t index) {
        Label& label = labels_[index];
        const auto take_as_resolution = [&] {
            label.quantity = Dq;
            label.priority = contains(fold(label.text), "sig") ? 3 : 2;
        };
        if (shares_unit(label, Q, Intensity)) return take_as_resolution();
        if (shares_unit(label, Intensity, Q) || label.arithmetic.is_relative) return;

        const Quantity before = index > 0 ? labels_[index - 1].quantity : Unknown;
        const bool is_only_error = std::ranges::count(labels_, Error, &Label::quantity) == 1;
        if (before == Q || (!is_only_error && (before == Error || before == Dq))) {
            const Resemblance values = resemblance_of(index);
            if (!values.can_be_resolution) return;
            if (!values.to_resolution || values.to_error) refuse_as_either(index);
            take_as_resolution();
            label.is_assumed = true;
        } else if (is_only_error && !has_resolution() && fold(label.text).starts_with("sig")) {
            const Resemblance values = resemblance_of(index);
            if (values.to_resolution && !values.to_error) refuse_as_either(index);
        }
    }

    /// Of "dq" and "q_err" within one curve, either may be the resolution.
    void check_rival_widths() const {
        const std::size_t best = best_index_of(labels_, Dq);
        for (std::size_t index = best + 1; index < labels_.size() && labels_[index].quantity != Q; ++index) {
            const Label& rival = labels_[index];
            if (rival.quantity == Intensity) return;
            if (rival.quantity == Dq && rival.priority == 2 && labels_[best].priority == 2 &&
                rival.arithmetic == labels_[best].arithmetic) {
                refuse(index, fmt::format("could be the resolution, and so could column {}", best + 1));
            }
        }
    }

    void keep_best() {
        std::map<Quantity, Label*> best;
        for (Label& label : labels_) {
            if (label.quantity >= Unused) continue;
            const auto [entry, is_first] = best.emplace(label.quantity, &label);
            if (is_first) continue;
            Label& loser = label.priority > entry->second->priority ? *std::exchange(entry->second, &label) : label;
            // After q and I, "s" is not ATSAS's abscissa but a standard deviation.
            const bool may_be_error = fold(loser.text) == "s";
            rule_out(loser);
            loser.is_ruled_out = !may_be_error;
        }
    }

    /// A name that means nothing counts by its customary place, if the values bear that out.
    void settle_unknown(std::size_t index, Quantity customary) {
        if (index >= labels_.size()) return;
        Label& label = labels_[index];
        if (label.quantity != Unknown || label.is_ruled_out || label.obscured != Unknown) return;
        const Resemblance values = resemblance_of(index);
        if (customary == Error && values.to_resolution && !has_resolution()) refuse_as_either(index);
        if (customary == Error ? !values.to_error : !values.to_resolution) return;
        if (values.to_error && values.to_resolution) refuse_as_either(index);
        label.quantity = customary;
        label.is_assumed = true;
    }

    /// The 2 of "sigma2" numbers a sample if the intensity has it too. Otherwise it may be an exponent.
    void check_trailing_twos() const {
        if (contains(labels_[index_of(labels_, Intensity)].text, "2")) return;
        for (const Quantity quantity : {Q, Error, Dq}) {
            const std::size_t index = index_of(labels_, quantity);
            if (index == labels_.size()) continue;
            const auto words = words_of(labels_[index].text);
            if (words.empty() || words[0].size() < 2 || !words[0].ends_with('2')) continue;
            if (is_letter(words[0][words[0].size() - 2])) refuse(index, "may or may not be a square");
        }
    }

    const Table& table_;
    const Line& names_;
    Labels& labels_;
};

}  // namespace

void settle_columns(const Table& table, const Line& names, Labels& labels) { Settler(table, names, labels).settle(); }

}  // namespace clprog::sas::data
