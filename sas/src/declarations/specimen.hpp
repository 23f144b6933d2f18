#pragma once

#include <string>
#include <vector>

#include "model/definition.hpp"

namespace clprog::sas::detail {

/// One particle on which a model's declarations are tested: a value for each entry of its table.
class Specimen {
public:
    /// Number 0 has the defaults. The others lie near them, since a default is often a special, symmetric case.
    Specimen(const Definition& model, unsigned number);

    [[nodiscard]] const std::vector<double>& values() const { return values_; }

    /// The same particle with one entry changed.
    [[nodiscard]] Specimen with(std::size_t entry, double value) const;

    /// The same with one entry moved a little, within its limits.
    [[nodiscard]] Specimen nudged(std::size_t entry) const;

    /// False for an entry of a vector beyond its count.
    [[nodiscard]] bool uses(std::size_t entry) const;

    /// The most that a formula of the table reaches between this particle and another.
    [[nodiscard]] double largest(const Formula& formula, const Specimen& other) const;
    [[nodiscard]] double value_of(const Formula& formula) const { return largest(formula, *this); }

    /// The declared extent or, where there is none, a length of about the particle's size.
    [[nodiscard]] double length() const;

    /// For messages: "the defaults", or the values that differ from them.
    [[nodiscard]] std::string description() const;

private:
    const Definition* model_;
    std::vector<double> values_;
};

}  // namespace clprog::sas::detail
