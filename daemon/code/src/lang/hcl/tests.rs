use crate::lang::tests::{Fixture, check_symbols};

const MAIN: &str = r#"# Where it runs.
variable "region" { default = "eu" }
locals {
  name = "shop-${var.region}" # <region>
}
data "aws_s3_bucket" "logs" { bucket = local.name } # <name>
resource "aws_s3_bucket" "logs" {
  region = data.aws_s3_bucket.logs.region # <data>
  dynamic "local" {
    for_each = [for var in [] : var.region]
    content { days = local.name }
  }
}
module "net" {
  source = "./net"
  region = var.region # <region> <input>
}
module "remote" {
  source = "acme/net/aws"
  region = module.remote.id
}
output "id" {
  value = [module.net[0].id, module.net[*].id] # <output>
  depends_on = [aws_s3_bucket.logs] # <logs>
}
terraform {}
"#;

#[test]
fn a_block_goes_by_its_address() {
    check_symbols(
        "main.tf",
        MAIN,
        &[
            "1-2 variable var.region / 1-1",
            "3-5 module local",
            "4-4 variable local.name",
            "6-6 variable data.aws_s3_bucket.logs",
            "7-13 variable aws_s3_bucket.logs",
            "14-17 variable module.net",
            "18-21 variable module.remote",
            "22-25 variable output.id",
            "26-26 variable terraform",
        ],
    );
}

#[test]
fn an_address_stays_within_its_module() {
    let net = "variable \"region\" {}\noutput \"id\" { value = -1 + var.region } # <input>\n";
    let fixture = Fixture::new(&[
        ("main.tf", MAIN),
        ("more.tf", "locals { zone = <<-END\n  ${var.region}a <region>\nEND\n}\n"),
        ("net/main.tf", net),
        ("env/prod.tfvars", "region = \"us\" # <region?> <input?>\n"),
    ]);
    fixture.check("main.tf:var.region", "region");
    fixture.check("net/main.tf:var.region", "input");
    fixture.check("net/main.tf:output.id", "output");
    fixture.check("local.name", "name");
    fixture.check("main.tf:6", "data");
    fixture.check("main.tf:7", "logs");
}
