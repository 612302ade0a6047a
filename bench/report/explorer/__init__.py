"""The sortable, re-weightable table that every track shows. It knows no track."""
