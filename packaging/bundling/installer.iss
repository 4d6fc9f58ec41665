; For Inno Setup 6. The build adds a line to the last section for each kind of file.
[Setup]
AppId=Dragoman
AppName=Dragoman
AppVersion={#Version}
DefaultDirName={autopf}\Dragoman
PrivilegesRequired=lowest
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
DisableProgramGroupPage=yes
ChangesAssociations=yes
SetupIconFile=Dragoman\dragoman.ico
UninstallDisplayIcon={app}\dragoman.ico
OutputDir=.

[InstallDelete]
; An upgrade must not leave the modules of the version before.
Type: filesandordirs; Name: "{app}\python"

[Files]
Source: "Dragoman\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\Dragoman"; Filename: "{app}\python\pythonw.exe"; Parameters: "-m dragoman"; IconFilename: "{app}\dragoman.ico"

[Registry]
Root: HKCU; Subkey: "Software\Classes\Dragoman.File"; ValueType: string; ValueData: "File to translate"; Flags: uninsdeletekey
Root: HKCU; Subkey: "Software\Classes\Dragoman.File\Application"; ValueType: string; ValueName: "ApplicationName"; ValueData: "Dragoman"
Root: HKCU; Subkey: "Software\Classes\Dragoman.File\DefaultIcon"; ValueType: string; ValueData: "{app}\dragoman.ico"
Root: HKCU; Subkey: "Software\Classes\Dragoman.File\shell\open\command"; ValueType: string; ValueData: """{app}\python\pythonw.exe"" -m dragoman ""%1"""
