"""SAS operators and functions, shared by the DATA step, WHERE and %SYSFUNC."""
