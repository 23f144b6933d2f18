#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <clprog/sas/error.hpp>
#include <clprog/sas/point_values.hpp>

namespace clprog::sas {
namespace {

using Numbers = std::vector<double>;
using Profiles = std::vector<Profile>;
using Role = PointField::Role;

// Null if points of this kind do not have the member.
template <class Value, class Owner>
Value* find_member(Points& points, Value Owner::* member) {
    if constexpr (std::is_same_v<Owner, MultipleScattering>) {
        auto* curve = std::get_if<Curve>(&points);
        return curve != nullptr && curve->multiple_scattering ? &(*curve->multiple_scattering.*member) : nullptr;
    } else {
        auto* owner = std::get_if<Owner>(&points);
        return owner != nullptr ? &(owner->*member) : nullptr;
    }
}

// Calls `use(field, value)` for each member that these points have.
void for_each_member(Points& points, const auto& use) {
    for (const PointField& field : point_fields) {
        const auto use_if_present = [&](auto member) {
            if (auto* value = find_member(points, member)) use(field, *value);
        };
        std::visit(use_if_present, field.member);
    }
}

template <class Value, class Owner>
PointKey::Type type_of(Value Owner::* /*member*/) {
    if (std::is_same_v<Value, Profiles>) return PointKey::Type::Profiles;
    return std::is_enum_v<Value> ? PointKey::Type::Word : PointKey::Type::Numbers;
}

// In the order of `Points`.
constexpr std::array kind_names{"a 1D curve", "a 2D pattern", "SESANS"};

template <class Value, class Owner>
const char* kind_name_of(Value Owner::* /*member*/) {
    return kind_names[std::is_same_v<Owner, Pattern> ? 1 : std::is_same_v<Owner, SpinEcho> ? 2 : 0];
}

[[noreturn]] void refuse_foreign(std::string_view name, const Points& points) {
    std::vector<const char*> owners;
    for (const PointField& field : point_fields) {
        if (field.name == name) owners.push_back(std::visit([](auto one) { return kind_name_of(one); }, field.member));
    }
    if (owners.empty()) throw InputError(fmt::format("points have no field {}", name));
    throw InputError(fmt::format("{} does not apply to {}; it applies only to {}", name, kind_names.at(points.index()),
                                 fmt::join(owners, " or ")));
}

template <class Wanted>
Wanted take(std::string_view name, PointValue& value, std::string_view wanted) {
    if (auto* found = std::get_if<Wanted>(&value)) return std::move(*found);
    throw InputError(fmt::format("{} must be {}", name, wanted));
}

void assign(std::string_view name, PointValue& value, Numbers& member) {
    member = take<Numbers>(name, value, "a list of numbers");
}

void assign(std::string_view name, PointValue& value, double& member) {
    const auto* list = std::get_if<Numbers>(&value);
    member = list != nullptr && list->size() == 1 ? list->front() : take<double>(name, value, "one number");
}

void assign(std::string_view name, PointValue& value, Profiles& member) {
    member = take<Profiles>(name, value, "a profile, or a list with one for each point");
}

void assign(std::string_view name, PointValue& value, Transmission& member) {
    const auto word = take<std::string>(name, value, "a word");
    const auto* found = std::ranges::find(transmission_names, word);
    if (found == transmission_names.end()) {
        throw InputError(fmt::format("{} must be {}, not '{}'", name, fmt::join(transmission_names, " or "), word));
    }
    member = static_cast<Transmission>(found - transmission_names.begin());
}

// Empty points of the kind that the names ask for.
Points points_for(const PointValues& values) {
    const auto has = [&](std::string_view name) {
        return std::ranges::count(values, name, &PointValues::value_type::first) > 0;
    };
    if (has("q")) {
        if (!has("sample_thickness") && !has("wavelength") && !has("transmission")) return Curve{};
        if (has("sample_thickness") && has("wavelength")) return Curve{.multiple_scattering = MultipleScattering{}};
        throw InputError(
            "multiple scattering needs both sample_thickness and wavelength; a wavelength alone applies only to "
            "SESANS");
    }
    if (has("qx") && has("qy")) return Pattern{};
    if (has("spin_echo_length")) return SpinEcho{};
    throw InputError("give the points as q, as qx and qy, or as spin_echo_length");
}

}  // namespace

std::span<const PointKey> point_keys() {
    static const std::vector<PointKey> keys = [] {
        std::vector<PointKey> unique;
        for (const PointField& field : point_fields) {
            if (std::ranges::count(unique, field.name, &PointKey::name) > 0) continue;
            unique.push_back(
                {field.name, std::visit([](auto member) { return type_of(member); }, field.member), field.role});
        }
        return unique;
    }();
    return keys;
}

Points to_points(PointValues values) {
    Points points = points_for(values);
    for_each_member(points, [&]<class Value>(const PointField& field, Value& member) {
        const auto given = std::ranges::find(values, field.name, &PointValues::value_type::first);
        if (given == values.end()) return;
        if (const auto* number = std::get_if<double>(&given->second); number && std::is_same_v<Value, Numbers>) {
            given->second = Numbers(field.role == Role::Coordinate ? 1 : point_count(points), *number);
        }
        assign(field.name, given->second, member);
        values.erase(given);
    });
    if (!values.empty()) refuse_foreign(values.front().first, points);
    return points;
}

PointValues to_values(Points points) {
    PointValues values;
    for_each_member(points, [&]<class Value>(const PointField& field, Value& member) {
        if constexpr (std::is_enum_v<Value>) {
            values.emplace_back(field.name, std::string(transmission_names.at(static_cast<std::size_t>(member))));
        } else if (std::is_arithmetic_v<Value> || member != Value{}) {
            values.emplace_back(field.name, std::move(member));
        }
    });
    return values;
}

std::size_t point_count(const Points& points) {
    if (const auto* curve = std::get_if<Curve>(&points)) return curve->q.size();
    if (const auto* pattern = std::get_if<Pattern>(&points)) return pattern->qx.size();
    return std::get<SpinEcho>(points).length.size();
}

Points select_points(Points points, std::span<const std::size_t> indices) {
    for_each_member(points, [&, count = point_count(points)]<class Value>(const PointField&, Value& list) {
        if constexpr (std::is_class_v<Value>) {
            if (list.size() != count) return;
            Value chosen;
            chosen.reserve(indices.size());
            for (const std::size_t index : indices) chosen.push_back(list[index]);
            list = std::move(chosen);
        }
    });
    return points;
}

}  // namespace clprog::sas
