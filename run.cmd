@echo off
rem Dragoman from a checkout: run ARGS is dragoman ARGS, and run test runs every check.
setlocal
set "launcher="
for %%L in ("py -3" "py -3.13" "py -3.12" "py -3.11" "py -3.14" "python") do if not defined launcher (
    %%~L -I "%~dp0packaging\supported.py" >nul 2>nul
    if not errorlevel 1 if errorlevel 0 set "launcher=%%~L"
)
if not defined launcher goto refuse
%launcher% -I "%~dp0packaging\bootstrap.py" %*
exit /b %errorlevel%

:refuse
rem None will do, so the first one that starts says why.
for %%L in ("py -3" "python") do if not defined launcher (
    %%~L -c "pass" >nul 2>nul
    if not errorlevel 1 if errorlevel 0 set "launcher=%%~L"
)
if not defined launcher (
    echo Dragoman needs Python 3.11 to 3.14, and none was found. 1>&2
    exit /b 1
)
%launcher% -I "%~dp0packaging\supported.py"
exit /b 1
