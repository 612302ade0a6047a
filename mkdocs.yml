site_name: Cellboard
