// With no validatorUrl, Swagger UI would send this server's address to swagger.io.
SwaggerUIBundle({ url: "openapi.json", dom_id: "#docs", validatorUrl: null });
