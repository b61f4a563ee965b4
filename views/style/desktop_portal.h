#pragma once

#include <QObject>

class QDBusVariant;
Q_MOC_INCLUDE("QDBusVariant")

namespace passlens::views {

/// Linux desktops say through their settings portal whether they want dark windows, and Qt 6.4 does not ask. This does,
/// and follows any change.
class DesktopPortal : public QObject {
  Q_OBJECT

 public:
  DesktopPortal();

 private Q_SLOTS:
  void take_scheme(const QDBusVariant& value);
  void take_setting(const QString& group, const QString& key, const QDBusVariant& value);
};

}  // namespace passlens::views
