#pragma once

#include <QTreeWidget>

#include "views/session/session.h"
#include "views/values/input_dialogs.h"

namespace passlens::views {

class MainWindow;

/// Each input of the model and where its tensor comes from, with buttons to change that.
class InputsPanel : public QWidget {
  Q_OBJECT

 public:
  explicit InputsPanel(Session& session, QWidget* parent = nullptr);

  /// By its suffix: `.npy`, `.npz` or a picture.
  static bool takes(const Path& file);
  /// An `.npz` file is for all inputs, and any other for the current one.
  void take_file(const Path& file);
  void choose_file();
  void generate();
  void reset_all();
  void choose_where_to_save();
  bool is_busy() const { return worker_.is_busy(); }

 private:
  const Model& model() const { return *session_.debugger()->model(); }
  /// Null if the model has no input.
  NodeVersion current_input() const;
  void refresh();
  void make(const std::string& name, const InputMaker& maker);
  /// The options of the open model, with nothing given for this input and a seed for the others.
  ModelOptions options_without(const std::string& name) const;

  Session& session_;
  QTreeWidget* list_ = new QTreeWidget;
  Worker worker_;
};

/// All of them, as `.npz`.
void save_inputs(Session& session, const Path& path);

/// The panel, and the menu Values, which has its actions and those of the value panel.
void add_values_menu(MainWindow& window);

}  // namespace passlens::views
