#pragma once

#include <clprog/detail/api.hpp>
#include <stdexcept>
#include <string>

namespace clprog {

/// Every failure of clprog. The objects involved still work after one.
class CLPROG_API Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// No such device, a request beyond what the device can do, or a failure of its driver.
class CLPROG_API DeviceError : public Error {
public:
    using Error::Error;
};

/// Source that cannot be read or compiled. The message ends with the compiler's log.
class CLPROG_API BuildError : public Error {
public:
    explicit BuildError(const std::string& summary, const std::string& log = {});

    /// The compiler's log alone.
    [[nodiscard]] std::string log() const;

private:
    std::size_t log_start_;  // in what(): an exception must be copyable without throwing
};

/// A kernel that does not exist, is not declared, or does not match its declaration.
class CLPROG_API DeclarationError : public Error {
public:
    using Error::Error;
};

/// A value, array or grid that a call cannot take.
class CLPROG_API ArgumentError : public Error {
public:
    using Error::Error;
};

}  // namespace clprog
