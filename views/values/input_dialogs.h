#pragma once

#include <QWidget>

#include "core/eval/made_inputs.h"
#include "core/formats/files.h"

namespace passlens::views {

/// The slow part of making an input, for a worker. It is empty if the user cancels.
using InputMaker = std::function<MadeInput()>;

InputMaker ask_for_generator(QWidget* parent, const QString& input, const Type& type);
/// Throws if the input cannot hold a picture.
InputMaker ask_about_picture(QWidget* parent, const QString& input, const Type& type, const Path& file);

}  // namespace passlens::views
