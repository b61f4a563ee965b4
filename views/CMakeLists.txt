find_package(Qt6 6.4 REQUIRED COMPONENTS Core Svg Widgets)

file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(passlens_views STATIC ${sources})
set_target_properties(passlens_views PROPERTIES AUTOMOC ON)
target_link_libraries(passlens_views PUBLIC passlens::core Qt6::Widgets PRIVATE Qt6::Svg)
target_compile_definitions(passlens_views PUBLIC QT_NO_KEYWORDS)
target_precompile_headers(passlens_views PRIVATE <QAbstractItemView> <QBoxLayout> <QLabel> <QPainter> <QThreadPool>
                          <filesystem> <ranges> <set> <stop_token> <fmt/format.h>)
