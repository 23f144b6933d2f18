// The built-in models skip the check of their declarations at run time, so it is made here. Choose one with -c NAME.
#include "declarations/check.hpp"
#include "device/device_probe.hpp"
#include "device/programs.hpp"
#include "loading/load_model.hpp"
#include "support.hpp"

using namespace sas_test;
using namespace clprog::sas::detail;

TEST_CASE("Every built-in model is what its table declares") {
    const clprog::Context& context = shared_context();
    KernelConfig config = config_for(context.device(), KernelForm::Automatic, clprog::Precision::Double, true);
    for (const std::string& name : model_names()) {
        DYNAMIC_SECTION(name) {
            const auto model = load_model(name);
            for (const bool pattern : {false, true}) {
                CAPTURE(pattern);
                config.pattern = pattern;
                // A pattern differs only for an oriented model, and for one whose set-up might read an sld.
                const bool differs = !pattern || model->is_oriented() || (model->magnetic && model->failures);
                if (!differs || !has_declarations(*model)) continue;
                CHECK_NOTHROW(check_declarations(*model, probe_on_device(context, *model, config)));
            }
        }
    }
}
