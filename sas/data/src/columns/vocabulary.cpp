#include "columns/vocabulary.hpp"

#include "text/text.hpp"

namespace clprog::sas::data {
namespace {

using enum Quantity;

/// Such as "dI", "ErrQ" and "Qdev".
Quantity affixed_quantity(std::string_view name) {
    const auto is_affix = [](std::string_view part) {
        return is_uncertainty(part) || is_resolution(part) || is_one_of(part, {"d", "u", "del", "delta", "dsig"});
    };
    for (std::size_t cut = 1; cut < name.size(); ++cut) {
        const std::string_view head = name.substr(0, cut);
        const std::string_view tail = name.substr(cut);
        if (is_affix(head) && measured_quantity(tail) != Unknown) return uncertainty_of(measured_quantity(tail));
        const bool is_suffix = tail.size() > 1 && (is_affix(tail) || tail == "er");
        if (is_suffix && measured_quantity(head) != Unknown) return uncertainty_of(measured_quantity(head));
    }
    return Unknown;
}

}  // namespace

Quantity measured_quantity(std::string_view name) {
    if (is_one_of(name, {"q", "modq", "absq", "qq", "qvalue", "qvalues", "qvec", "qvector", "qexp", "x", "s", "sexp",
                         "scatteringvector", "momentumtransfer", "wavevector"})) {
        return Q;
    }
    if (is_one_of(name, {"i", "iq", "int", "intensity", "intensities", "y", "counts", "signal", "iexp", "iobs", "idata",
                         "imeas", "imeasured", "iabs", "imean", "iavg", "crosssection", "dsigmadomega"})) {
        return Intensity;
    }
    if (name == "qx") return Qx;
    if (name == "qy") return Qy;
    if (is_one_of(name, {"qpar", "qpara", "qparall", "qparallel"})) return DqParallel;
    if (is_one_of(name, {"qperp", "qperpendicular"})) return DqPerpendicular;
    return Unknown;
}

Quantity uncertainty_of(Quantity quantity) {
    switch (quantity) {
        case Q:
            return Dq;
        case Intensity:
            return Error;
        case Qx:
            return DqX;
        case Qy:
            return DqY;
        default:
            return quantity;
    }
}

bool is_uncertainty(std::string_view word) {
    return is_one_of(word,
                     {"e", "err", "errs", "error", "errors", "errorbar", "errorbars", "standarderror", "stderr"}) ||
           is_one_of(word, {"sig", "sigm", "sigma", "sigmas", "sd", "se", "sem", "esd", "var", "variance"}) ||
           is_one_of(word, {"dev", "sdev", "std", "stdv", "stdev", "stddev", "deviation", "standarddeviation"}) ||
           is_one_of(word, {"unc", "uncert", "uncertainty", "uncertainties", "erreur", "incertitude", "fehler"});
}

bool is_resolution(std::string_view word) {
    return is_one_of(word, {"res", "reso", "resol", "resn", "resolution", "smear", "smearing"});
}

bool is_other_column(std::string_view word) {
    return is_one_of(word, {"fit", "fitted", "ifit", "model", "imodel", "calc", "icalc", "theory", "low", "high"}) ||
           is_one_of(word, {"residual", "residuals", "resid", "diff", "difference", "chi", "log", "ln"}) ||
           is_one_of(word, {"background", "bkg", "bkgd", "bg", "buffer", "solvent", "empty", "dark", "sample"}) ||
           is_one_of(word, {"temperature", "temp", "time", "transmission", "trans", "monitor", "mon", "thickness"}) ||
           is_one_of(word, {"bin", "bins", "binwidth", "step", "n", "npix", "pixels", "index", "flag", "factor"});
}

Quantity exact_quantity(std::string_view name) {
    if (const Quantity plain = measured_quantity(name); plain != Unknown) {
        return plain == DqParallel || plain == DqPerpendicular ? Unused : plain;
    }
    if (is_uncertainty(name)) return Error;
    if (is_resolution(name)) return Dq;
    if (is_one_of(name, {"dql", "dxl", "dqv", "slitlength", "slitlen", "slitheight"})) return SlitLength;
    if (is_one_of(name, {"dqw", "dxw", "slitwidth"})) return SlitWidth;
    if (is_one_of(name, {"shadow", "shadowfactor", "fsubs"})) return Shadow;
    if (is_one_of(name, {"mask", "masked"})) return Mask;
    if (is_one_of(name, {"qz", "meanq", "qmean", "qbar", "iq2", "iq4", "q2i", "q2iq", "q4i", "q4iq"})) return Unused;
    if (is_one_of(name, {"2theta", "2th",        "twotheta", "tth",   "theta",   "angle",         "chi",
                         "phi",    "azimuth",    "r",        "d",     "qr",      "qrg",           "time",
                         "tof",    "wavelength", "lambda",   "pixel", "channel", "spinecholength"})) {
        return OtherAbscissa;
    }
    return affixed_quantity(name);
}

Quantity likely_quantity(Words words) {
    std::vector<std::string_view> stems;
    for (const std::string_view word : words) stems.push_back(word.substr(0, word.find_last_not_of("0123456789") + 1));
    const auto has = [&](auto test) { return std::ranges::any_of(stems, test); };
    const auto has_word = [&](std::initializer_list<std::string_view> list) {
        return has([&](std::string_view stem) { return is_one_of(stem, list); });
    };
    // Two letters may spell anything, as "us" and "de" do.
    const auto has_affixed = [&](Quantity quantity) {
        return has([&](std::string_view stem) { return stem.size() > 3 && affixed_quantity(stem) == quantity; });
    };
    if (stems.empty() || has_word({"log", "ln", "bin", "binwidth", "step"})) return Unknown;
    if (has_word({"dql", "dqv"})) return SlitLength;
    if (has(is_resolution) || has_word({"dq"}) || has_affixed(Dq)) return Dq;
    if (has([](std::string_view stem) { return stem.size() > 1 && is_uncertainty(stem); }) || has_word({"di"}) ||
        has_affixed(Error)) {
        return has_word({"q"}) ? Dq : Error;
    }
    if (has_word({"q"}) && has_word({"width", "spread"})) return Dq;
    if (is_one_of(stems[0], {"i", "ifit", "icalc", "imodel"}) || has_word({"intensity", "int"})) return Intensity;
    if (stems[0] == "q" || stems.back() == "q" || has_word({"qvec", "qvector"})) return Q;
    return Unknown;
}

}  // namespace clprog::sas::data
