"""A small manual and its translations."""

ENGLISH = [
    "Safety instructions",
    "Read this manual before you start the pump.",
    "Children must not play with the device.",
    "Wear gloves when you change the filter.",
    "The housing becomes very hot during operation.",
    "Installation",
    "Place the pump on a level floor and fasten it with four screws.",
    "Tighten the nuts to 25 Nm.",
    "Only an electrician may connect the cable.",
    "Our customer service is available from Monday to Friday.",
    "The warranty lasts for two years.",
    "Take the old device to a recycling centre.",
]
GERMAN = [
    "Sicherheitshinweise",
    "Lesen Sie diese Anleitung, bevor Sie die Pumpe starten.",
    "Kinder dürfen nicht mit dem Gerät spielen.",
    "Tragen Sie Handschuhe, wenn Sie den Filter wechseln.",
    "Das Gehäuse wird im Betrieb sehr heiß.",
    "Installation",
    "Stellen Sie die Pumpe auf einen ebenen Boden und befestigen Sie sie mit vier Schrauben.",
    "Ziehen Sie die Muttern mit 25 Nm an.",
    "Nur ein Elektriker darf das Kabel anschließen.",
    "Unser Kundendienst ist von Montag bis Freitag erreichbar.",
    "Die Garantie gilt zwei Jahre.",
    "Bringen Sie das Altgerät zu einem Wertstoffhof.",
]
CHINESE = [
    "安全须知",
    "启动水泵前请阅读本手册。",
    "儿童不得玩耍本设备。",
    "更换过滤器时请戴上手套。",
    "运行期间外壳会变得很烫。",
    "安装",
    "将水泵放在平坦的地面上，并用四颗螺钉固定。",
    "将螺母拧紧至25牛米。",
    "只有电工才可以连接电缆。",
    "我们的客户服务时间为周一至周五。",
    "保修期为两年。",
    "请将旧设备送到回收中心。",
]
RECIPE = [
    "Apfelkuchen nach Großmutters Art",
    "Schälen Sie die Äpfel und schneiden Sie sie in dünne Scheiben.",
    "Rühren Sie Butter und Zucker schaumig.",
    "Geben Sie die Eier nach und nach dazu.",
    "Der Teig muss eine Stunde ruhen.",
    "Dazu passt frische Schlagsahne.",
]
# The translation is of a version with another torque.
OUTDATED = [line.replace("25", "40") for line in GERMAN]


def written(path, lines):
    shown = "<p>{}</p>\n" if path.suffix == ".html" else "{}\n\n"
    path.write_text("".join(map(shown.format, lines)), encoding="utf-8")
    return path
