@echo %*
