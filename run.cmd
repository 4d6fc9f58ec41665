@echo off
rem Dragoman from a checkout: run ARGS is dragoman ARGS, and run test runs every check.
setlocal
set "launcher=python"
where py >nul 2>nul && set "launcher=py -3"
%launcher% -c "import sys; sys.exit(sys.version_info < (3, 11))" 2>nul || (
    echo Dragoman needs Python 3.11 or later, and none was found. 1>&2
    exit /b 1
)
%launcher% -I "%~dp0packaging\bootstrap.py" %*
exit /b %errorlevel%
