import "./circular_import" as again;
