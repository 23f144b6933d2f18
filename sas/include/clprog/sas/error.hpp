#pragma once

#include <clprog/error.hpp>

namespace clprog::sas {

/// An unknown model, a malformed expression, or a fault in a model's files.
class ModelError : public Error {
public:
    using Error::Error;
};

/// Parameters or points that cannot be evaluated: unknown, outside their limits, or asking for too much work.
class InputError : public Error {
public:
    using Error::Error;
};

/// The progress callback asked to stop.
class Interrupted : public Error {
public:
    using Error::Error;
};

}  // namespace clprog::sas
