@echo off
rem Dragoman from a checkout: run ARGS is dragoman ARGS, and run test runs every check.
setlocal
set "packaging=%~dp0packaging"
set "launcher="
set "unsuitable="
call :try py -3
for %%V in (3.13 3.12 3.11 3.14) do call :try py -%%V
call :try python
if not defined launcher goto refuse
%launcher% -I "%packaging%\bootstrap.py" %*
exit /b %errorlevel%

:refuse
if defined unsuitable %unsuitable% -I "%packaging%\supported.py"
if not defined unsuitable echo Dragoman needs Python 3.11 to 3.14, and none was found. 1>&2
exit /b 1

rem Takes the first Python that will do. Failing that, the first one that starts says why it will not.
:try
if defined launcher exit /b
%* -I "%packaging%\supported.py" >nul 2>nul
if %errorlevel% equ 0 set "launcher=%*"
if %errorlevel% equ 1 if not defined unsuitable set "unsuitable=%*"
exit /b
