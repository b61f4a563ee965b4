#include "views/values/input_dialogs.h"

#include <fmt/ranges.h>

#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QImageReader>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>
#include <cmath>

#include "views/style/text.h"

namespace passlens::views {
namespace {

/// A dialog whose OK waits until every field makes sense.
class Form : public QDialog {
 public:
  Form(QWidget* parent, const QString& title) : QDialog(parent) { setWindowTitle(title); }

  QLineEdit* add_field(const QString& label, const QString& text, std::function<bool(const QString&)> is_valid) {
    auto* field = new QLineEdit(text);
    field->setObjectName(QString(label).remove('&'));
    rows->addRow(label, field);
    checks_.emplace_back([field, is_valid = std::move(is_valid)] { return is_valid(field->text()); });
    connect(field, &QLineEdit::textChanged, this, [this] { validate(); });
    return field;
  }

  bool ask() {
    rows->addRow(buttons_);
    connect(buttons_, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons_, &QDialogButtonBox::rejected, this, &QDialog::reject);
    validate();
    return exec() == QDialog::Accepted;
  }

  QFormLayout* rows = new QFormLayout(this);

 private:
  void validate() {
    buttons_->button(QDialogButtonBox::Ok)->setEnabled(std::ranges::all_of(checks_, [](auto& check) {
      return check();
    }));
  }

  QDialogButtonBox* buttons_ = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  std::vector<std::function<bool()>> checks_;
};

/// `type` with the shape that `text` spells, if it may have that.
std::optional<Type> shaped(const Type& type, const QString& text) {
  Ints dims;
  for (const QString& word : text.split(',', Qt::SkipEmptyParts)) dims.push_back(word.trimmed().toInt());
  if (std::ranges::any_of(dims, [](Int dim) { return dim < 1; })) return std::nullopt;
  return merge(type, type.with_shape(dims));
}

bool is_number(const QString& text) {
  bool is_read = false;
  return std::isfinite(text.toDouble(&is_read)) && is_read;
}

MadeInput read_picture(const Path& file, const Type& type, const PixelScale& scale, bool is_bgr) {
  QImageReader reader(qt_path(file));
  reader.setAutoTransform(true);
  const QImage original = reader.read();
  require(!original.isNull(), "{}: it cannot be read as a picture: {}", to_string(file),
          reader.errorString().toStdString());
  const PictureLayout layout(type);
  Ints dims = type.dims();
  Int& height = dims[layout.height_axis];
  Int& width = dims[layout.height_axis + 1];
  if (height == unknown_dim) height = original.height();
  if (width == unknown_dim) width = original.width();
  std::ranges::replace(dims, unknown_dim, 1);
  const QImage fitted =
      original.convertToFormat(QImage::Format_RGB32)
          .scaled(static_cast<int>(width), static_cast<int>(height), Qt::IgnoreAspectRatio, Qt::SmoothTransformation)
          .convertToFormat(QImage::Format_RGB888);
  std::vector<std::uint8_t> rgb;
  for (int y = 0; y < fitted.height(); ++y) rgb.insert(rgb.end(), fitted.scanLine(y), fitted.scanLine(y) + (3 * width));
  const bool is_grey = !layout.channel_axis || dims[*layout.channel_axis] == 1;
  return {picture_tensor(type.with_shape(dims), rgb, scale, is_bgr),
          fmt::format("{}, {}{}, {}", to_string(file.filename()),
                      fitted.size() != original.size() ? fmt::format("stretched to {}×{}, ", height, width) : "",
                      is_grey  ? "grey"
                      : is_bgr ? "BGR"
                               : "RGB",
                      scale.name),
          file};
}

}  // namespace

InputMaker ask_for_generator(QWidget* parent, const QString& input, const Type& type) {
  Form form(parent, QObject::tr("Generate %1").arg(input));
  auto* kind = new QComboBox;
  kind->addItems({QObject::tr("Bell curve"), QObject::tr("Uniform"), QObject::tr("Constant"), QObject::tr("Ramp")});
  form.rows->addRow(QObject::tr("&Kind"), kind);
  QLineEdit* a = form.add_field("a", "0", is_number);
  QLineEdit* b = form.add_field("b", "1", is_number);
  auto* seed = new QSpinBox;
  seed->setMaximum(std::numeric_limits<int>::max());
  form.rows->addRow(QObject::tr("&Seed"), seed);
  Ints dims = type.shape.value_or(Ints());
  std::ranges::replace(dims, unknown_dim, 1);
  QLineEdit* shape = form.add_field(QObject::tr("S&hape"), qt(fmt::format("{}", fmt::join(dims, ", "))),
                                    [&](const QString& text) { return type.is_static() || shaped(type, text); });
  shape->setEnabled(!type.is_static());
  const auto chosen_kind = [&] { return static_cast<Generator::Kind>(kind->currentIndex()); };
  const auto relabel = [&] {
    using enum Generator::Kind;
    const auto label = [&](QWidget* field) { return qobject_cast<QLabel*>(form.rows->labelForField(field)); };
    label(a)->setText(chosen_kind() == bell       ? QObject::tr("&Mean")
                      : chosen_kind() == constant ? QObject::tr("&Value")
                                                  : QObject::tr("&From"));
    label(b)->setText(chosen_kind() == bell ? QObject::tr("&Deviation") : QObject::tr("&To"));
    form.rows->setRowVisible(b, chosen_kind() != constant);
    form.rows->setRowVisible(seed, chosen_kind() == bell || chosen_kind() == uniform);
  };
  QObject::connect(kind, &QComboBox::currentIndexChanged, &form, relabel);
  relabel();
  if (!form.ask()) return {};
  return [fixed = shaped(type, shape->text()).value_or(type),
          generator = Generator{chosen_kind(), a->text().toDouble(), b->text().toDouble(),
                                static_cast<std::uint64_t>(seed->value())}] { return make_input(fixed, generator); };
}

InputMaker ask_about_picture(QWidget* parent, const QString& input, const Type& type, const Path& file) {
  const PictureLayout layout(type);
  Form form(parent, QObject::tr("A picture for %1").arg(input));
  auto* scales = new QComboBox;
  for (const PixelScale& scale : pixel_scales()) scales->addItem(qt(scale.name));
  if (!is_float(type.dtype) && !type.quantization) scales->setCurrentText("0 to 255");
  form.rows->addRow(QObject::tr("&Pixels become"), scales);
  auto* is_bgr = new QCheckBox(QObject::tr("&Blue first (BGR)"));
  is_bgr->setEnabled(layout.channel_axis && type.dim(*layout.channel_axis) == 3);
  form.rows->addRow(is_bgr);
  if (!form.ask()) return {};
  return [file, type, scale = pixel_scales()[scales->currentIndex()], bgr = is_bgr->isChecked()] {
    return read_picture(file, type, scale, bgr);
  };
}

}  // namespace passlens::views
