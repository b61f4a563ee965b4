#include "views/style/desktop_portal.h"

#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusVariant>

#include "views/style/appearance.h"

namespace passlens::views {
namespace {

constexpr auto service = "org.freedesktop.portal.Desktop";
constexpr auto path = "/org/freedesktop/portal/desktop";
constexpr auto settings = "org.freedesktop.portal.Settings";
constexpr auto scheme_group = "org.freedesktop.appearance";
constexpr auto scheme_key = "color-scheme";
constexpr unsigned prefers_dark = 1;

}  // namespace

DesktopPortal::DesktopPortal() {
  // Without an address, asking for the bus would start one.
  if (qEnvironmentVariableIsEmpty("DBUS_SESSION_BUS_ADDRESS")) return;
  qRegisterMetaType<QDBusVariant>();  // The slots are found by the names of their parameters.
  QDBusConnection bus = QDBusConnection::sessionBus();
  bus.connect(service, path, settings, "SettingChanged", this, SLOT(take_setting(QString, QString, QDBusVariant)));
  bus.callWithCallback(QDBusMessage::createMethodCall(service, path, settings, "Read") << scheme_group << scheme_key,
                       this, SLOT(take_scheme(QDBusVariant)));
}

void DesktopPortal::take_scheme(const QDBusVariant& value) {
  // Read wraps its answer twice, and the signal once.
  QVariant scheme = value.variant();
  if (scheme.metaType() == QMetaType::fromType<QDBusVariant>()) scheme = scheme.value<QDBusVariant>().variant();
  set_system_prefers_dark(scheme.toUInt() == prefers_dark);
}

void DesktopPortal::take_setting(const QString& group, const QString& key, const QDBusVariant& value) {
  if (group == scheme_group && key == scheme_key) take_scheme(value);
}

}  // namespace passlens::views
