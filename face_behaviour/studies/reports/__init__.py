"""HTML reports and plots. Commands import these only when asked, as Matplotlib loads slowly."""
