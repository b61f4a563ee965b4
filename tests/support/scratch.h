#pragma once

#include <QTemporaryDir>

#include "core/formats/files.h"

namespace passlens::test {

/// A folder for a test's files, which goes when the test ends.
class Scratch {
 public:
  Path operator/(std::string_view name) const { return path_from(folder_.path().toStdString()) / path_from(name); }

  Path write(std::string_view name, std::string_view contents) const {
    write_file(*this / name, contents);
    return *this / name;
  }

 private:
  QTemporaryDir folder_;
};

}  // namespace passlens::test
