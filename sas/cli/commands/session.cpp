#include "commands/session.hpp"

#include <fmt/format.h>

#include <clprog/error.hpp>

namespace clsas {

namespace sas = clprog::sas;
using clprog::Precision;

Session::Session(sas::EvaluatorOptions options)
    : options_(std::move(options)), context_(clprog::Context::shared(sas::evaluation_device(options_.device))) {
    const clprog::Device& device = context_.device();
    options_.device = device.id();
    options_.notify = report_once;
    if (!options_.precision) {
        options_.precision = device.supports(Precision::Double) ? Precision::Double : Precision::Single;
    }
    if (!device.supports(*options_.precision)) {
        throw clprog::DeviceError(fmt::format("device {} ({}) has no {} precision; see `clsas devices`", device.id(),
                                              device.name(), to_string(*options_.precision)));
    }
}

sas::Evaluator Session::bind(const sas::Model& model, sas::Points points) {
    auto options = options_;
    options.progress = [this](double done) {
        progress_.show(fmt::format("evaluating: {:.0f}%", 100 * done));
        return true;
    };
    sas::Evaluator evaluator(model, std::move(points), std::move(options));
    for (const auto& notice : evaluator.notices()) report_once(notice);
    return evaluator;
}

}  // namespace clsas
